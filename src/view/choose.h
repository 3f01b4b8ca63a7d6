/* Which of the visible devices a type means. */
#pragma once

#include "view/view.h"

struct device_choice {
    cl_uint count;
    cl_device_id devices[MAX_DEVICES];
    bool same_devices, same_order; /* as in the driver's own answer */
};

/* Not an OpenCL code: the rules have no say, and the call is the driver's to answer. */
enum { ASK_THE_DRIVER = 1 };

/* Without a view, or for a platform that is not in it, the driver is to be asked. */
cl_int choose_by_type(const struct view *view, cl_platform_id platform, cl_device_type type,
                      bool available_only, struct device_choice *choice);
/* False for a device that is hidden, or is another platform's. */
bool view_allows(const struct view *view, cl_platform_id platform, cl_device_id device);
