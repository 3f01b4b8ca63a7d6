/* Translates selectors to the program's devices, and devices to selectors and names. */
#pragma once

#include "view/choose.h"

cl_int choose_by_selectors(const struct view *view, const char *selectors,
                           struct device_choice *choice);
/* Implements clGetDeviceInfoCLSHIM. */
cl_int describe_device(const struct view *view, cl_device_id device, cl_uint name, size_t size,
                       void *value, size_t *size_ret);
/* Returns a name for the log. Returns NULL for a device that no platform lists, such as a
 * sub-device. */
const char *label_of_device(struct arena *arena, const struct view *view, cl_device_id device);
