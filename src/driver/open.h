/* Opens a driver in this process and gets its platforms. devices.h has the last and slowest
 * stage. */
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
    LIST(struct open_platform) platforms; /* at the same indexes as the platforms in its facts */
    bool unloadable;
};

/* Returns NULL, with the reason in facts, if the library does not open or cannot be a driver. */
struct open_driver *driver_load(struct arena *arena, const char *library, enum open_mode mode,
                                struct facts *facts);
/* Returns one of the driver's cl_khr_icd functions, or NULL. */
any_function driver_icd_function(const struct open_driver *driver, const char *name);
/* Adds the platform to the driver and to its facts, without its devices. */
void driver_add_platform(struct arena *arena, struct open_driver *driver, cl_platform_id handle,
                         const union cl_table *calls, struct facts *facts);
/* Call these two in order, to set the driver's status and add its platforms. The first is the slow
 * one, and the second needs the dynamic linker. */
void driver_ask_platforms(struct arena *arena, struct open_driver *driver, struct facts *facts);
void driver_adopt_platforms(struct arena *arena, struct open_driver *driver, bool assume_icd,
                            struct facts *facts);
