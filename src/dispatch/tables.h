/* Keeps a safe copy of each driver's dispatch table. Where the driver lacks a function, the copy
 * has NULL, or a stub under cl_khr_icd 2.0. The copies are static, because OpenCL objects point to
 * them and may outlive the rest of the loader's state. */
#pragma once

#include "api/table.h"
#include "os/library.h"

/* The parts of a driver from which a platform's table is built. */
struct table_source {
    struct os_library *library;
    icd_get_function get_function; /* this and the next are NULL before cl_khr_icd 2.0 */
    icd_set_dispatch_data set_dispatch_data;
};

/* Makes the safe copy for a platform. If the platform cannot be used, it returns NULL and puts the
 * reason in error. */
const union cl_table *tables_adopt(struct arena *arena, const struct table_source *source,
                                   cl_platform_id platform, const char **error);
void tables_clear(void);

/* Returns the driver's function for this object and slot, or NULL. It takes no lock. */
any_function tables_find(const void *object, enum slot slot);
#define DRIVER_FUNCTION(object, name) ((FUNCTION_TYPE(name))tables_find(object, SLOT_##name))

/* Whether every driver's own table can be called at this slot without any check. */
bool tables_all_have(enum slot slot);
bool tables_any_icd2(void);
