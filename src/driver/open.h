/* Opening a driver in this process. devices.h has the last and costliest stage. */
#pragma once

#include "api/query.h"
#include "os/library.h"
#include "policy/inventory.h"

struct open_platform {
    cl_platform_id handle;
    const union cl_table *calls;
    bool memory_is_costly;
};

struct open_driver {
    struct os_library *library;
    icd_get_extension get_extension;
    LIST(cl_platform_id) offered;
    LIST(struct open_platform) platforms; /* at the same indexes as in its facts */
    bool unloadable;
};

/* NULL, with the reason in facts, unless the library opens and may be a driver. */
struct open_driver *driver_load(struct arena *arena, const char *library, enum open_mode mode,
                                struct facts *facts);
/* One of the functions of cl_khr_icd, or NULL. */
any_function driver_icd_function(const struct open_driver *driver, const char *name);
/* Adds the platform to the driver and to its facts, without its devices. */
void driver_add_platform(struct arena *arena, struct open_driver *driver, cl_platform_id handle,
                         const union cl_table *calls, struct facts *facts);
/* These two in turn settle the status, and give the platforms. The first is the slow one, and the
 * second needs the dynamic linker. */
void driver_ask_platforms(struct arena *arena, struct open_driver *driver, struct facts *facts);
void driver_adopt_platforms(struct arena *arena, struct open_driver *driver, bool assume_icd,
                            struct facts *facts);
