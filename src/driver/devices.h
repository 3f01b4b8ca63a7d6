/* Lists an open platform's devices, and queries the facts that the ranking uses. */
#pragma once

#include "driver/open.h"

struct device_handles {
    cl_uint count;
    cl_uint in_type_all; /* how many CL_DEVICE_TYPE_ALL gave; the rest are custom devices */
    cl_device_id items[MAX_DEVICES];
};

/* A platform with no devices succeeds. Any other error is the driver's, and leaves no handles. */
cl_int driver_get_handles(const struct open_platform *platform, struct device_handles *handles);
device_list driver_query_devices(struct arena *arena, const struct open_platform *platform,
                                 const struct device_handles *handles);
/* Adds the memory of the devices, and so their kind, where driver_query_devices skipped that
 * because it is slow. The driver is asked only if the system cannot answer. */
void driver_query_memory(struct arena *arena, const struct open_platform *platform,
                         device_list devices);
/* Lists the devices of each platform, and with `thorough` also queries their memory. A platform
 * that fails twice gets no devices. */
void driver_list_devices(struct arena *arena, const struct open_driver *driver, bool thorough,
                         struct facts *facts);
