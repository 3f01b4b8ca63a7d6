/* The `sharing` setting. Where the platform that a program asked has no device for its Direct3D
 * device or OpenGL context, the program can get the visible device that does. */
#pragma once

#include "entry/graphics.h"

/* Notes that clGetPlatformIDs has given the program that many platforms. */
void sharing_note_platforms(cl_uint count);
/* For a call that has failed. True if the program is to get these devices in its place. Otherwise
 * it logs the setting that would have helped, if any would. */
bool sharing_follow(const struct graphics_query *query, cl_device_type type,
                    struct device_choice *found);
/* The device's own platform, if sharing_follow has given out one of its devices; otherwise NULL. */
cl_platform_id sharing_platform_of(cl_device_id device);
/* For a context on a device that the program named, which has failed: logs the rule that would
 * have put a device that can share first. */
void sharing_advise_rule(const cl_context_properties *properties, cl_device_id device);
