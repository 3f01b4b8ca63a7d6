/* Implements the `sharing` setting. If the platform that a program asked has no device for its
 * Direct3D device or OpenGL context, the program can get a visible device from another platform. */
#pragma once

#include "entry/graphics.h"

/* Records how many platforms clGetPlatformIDs has given the program. */
void sharing_note_platforms(cl_uint count);
/* Looks on all platforms after a call has failed. Returns true if the program should get the
 * devices in `found` instead. Otherwise it logs the setting that would have helped, if there is
 * one. */
bool sharing_follow(const struct graphics_query *query, cl_device_type type,
                    struct device_choice *found);
/* Returns the device's platform if sharing_follow has given out a device of it, or else NULL. */
cl_platform_id sharing_platform_of(cl_device_id device);
/* Logs a rule that would put a device that can share first. It is called when creating a context on
 * a device that the program chose has failed. */
void sharing_advise_rule(const cl_context_properties *properties, cl_device_id device);
