/* From selectors to the program's devices, and back to words. */
#pragma once

#include "view/choose.h"

cl_int choose_by_selectors(const struct view *view, const char *selectors,
                           struct device_choice *choice);
/* As clGetDeviceInfoCLSHIM. */
cl_int describe_device(const struct view *view, cl_device_id device, cl_uint name, size_t size,
                       void *value, size_t *size_ret);
/* For the log. NULL if it is none that a platform lists, as a sub-device is not. */
const char *label_of_device(struct arena *arena, const struct view *view, cl_device_id device);
