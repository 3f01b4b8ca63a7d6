/* An open platform's devices, and the facts about each that ranking goes by. */
#pragma once

#include "driver/open.h"

struct device_handles {
    cl_uint count;
    cl_uint in_type_all; /* the rest are custom devices, listed only when asked for as such */
    cl_device_id items[MAX_DEVICES];
};

/* To have no device is a success. Any other error is the driver's, and leaves no handles. */
cl_int driver_get_handles(const struct open_platform *platform, struct device_handles *handles);
device_list driver_query_devices(struct arena *arena, const struct open_platform *platform,
                                 const struct device_handles *handles);
/* Adds what the last one leaves out where it is costly: the size of memory, and so the kind.
 * The driver is asked only if the system does not tell. */
void driver_query_memory(struct arena *arena, const struct open_platform *platform,
                         device_list devices);
/* For each platform; the last only if thorough. One that keeps failing gets no devices. */
void driver_list_devices(struct arena *arena, const struct open_driver *driver, bool thorough,
                         struct facts *facts);
