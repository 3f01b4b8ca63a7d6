/* Which of the visible devices a call means. The caller holds the lock.
 * A driver lists a platform's devices only when a program first asks about them. */
#pragma once

#include "loader/view.h"

struct choice {
    cl_uint count;
    cl_device_id devices[MAX_DEVICES];
    bool same_devices, same_order; /* as in the driver's own answer */
};

/* Not an OpenCL code: the rules have no say, and the call is the driver's to answer. */
enum { ASK_THE_DRIVER = 1 };

cl_int choose_by_type(struct view *view, const struct visible_platform *platform,
                      cl_device_type type, bool available_only, struct choice *choice);
cl_int choose_by_selectors(struct view *view, const char *selectors, struct choice *choice);
