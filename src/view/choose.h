/* Chooses the visible devices that match a cl_device_type. */
#pragma once

#include "view/view.h"

struct device_choice {
    cl_uint count;
    cl_device_id devices[MAX_DEVICES];
    bool same_devices, same_order; /* whether the driver's own answer would be the same */
};

/* This result is not an OpenCL code. It means that the rules do not apply, and that the caller must
 * forward the call to the driver. */
enum { ASK_THE_DRIVER = 1 };

/* Returns ASK_THE_DRIVER if the view is NULL, or if the platform is not in it. */
cl_int choose_by_type(const struct view *view, cl_platform_id platform, cl_device_type type,
                      bool available_only, struct device_choice *choice);
/* Returns false for a device that is hidden, or that belongs to another platform. */
bool view_allows(const struct view *view, cl_platform_id platform, cl_device_id device);

/* Whether the last three arguments of a call such as clGetDeviceIDs are a valid combination. */
bool list_arguments_are_valid(cl_uint num_entries, const void *entries, const cl_uint *count);
/* Writes the chosen devices to those arguments, or a count of 0 after an error. Returns the
 * status. */
cl_int return_devices(cl_int status, const struct device_choice *choice, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices);
