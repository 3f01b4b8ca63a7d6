/* The dispatch table, and the start of every OpenCL object. */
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

/* An object starts with its driver's table. Under cl_khr_icd 2.0 that table holds only a tag, and
 * the next word is the table that the loader made. */
static inline const union cl_table *native_table(const void *object)
{
    return *(const union cl_table *const *)object;
}

/* Half of the tag is enough to go by, and fits in an instruction; tables_adopt checks the rest. */
static inline bool is_icd2(const void *object)
{
    return (uint32_t)(uintptr_t)native_table(object)->slots[SLOT_clGetPlatformIDs] ==
           (uint32_t)ICD2_TAG;
}

static inline const union cl_table *effective_table(const void *object)
{
    return ((const union cl_table *const *)object)[is_icd2(object)];
}
