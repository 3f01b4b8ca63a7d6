/* The layout of a dispatch table, and how to find the table of an OpenCL object. */
#pragma once

#include "api/cl.h"
#include "base/function.h"

#include <stdbool.h>

enum slot {
#define CL_FUNCTION(name, ...) SLOT_##name,
#include "api/functions.h"
    SLOT_COUNT
};

union cl_table {
    struct {
#define CL_FUNCTION(name, export, route, failure, result, ...)                                     \
    result(CL_API_CALL *name)(__VA_ARGS__);
#include "api/functions.h"
    };
    any_function slots[SLOT_COUNT];
};

extern const char *const slot_names[SLOT_COUNT];

/* The type of a pointer to one of the functions. */
#define FUNCTION_TYPE(name) __typeof__(((union cl_table *)0)->name)

/* Returns the table that the object's first word points to, which is the driver's. Under cl_khr_icd
 * 2.0 that table holds only a tag, and the second word points to the loader's table. */
static inline const union cl_table *native_table(const void *object)
{
    return *(const union cl_table *const *)object;
}

/* Whether the object belongs to a cl_khr_icd 2.0 driver. Only half of the tag is compared, since
 * that fits in one instruction. tables_adopt has checked the whole tag. */
static inline bool is_icd2(const void *object)
{
    return (uint32_t)(uintptr_t)native_table(object)->slots[SLOT_clGetPlatformIDs] ==
           (uint32_t)ICD2_TAG;
}

/* Returns the table through which calls on the object go, for either kind of driver. */
static inline const union cl_table *effective_table(const void *object)
{
    const union cl_table *const *words = object;
    size_t index = is_icd2(object); /* an index needs no branch, and this runs in every call */
    return words[index];
}
