/* Asks a platform which of its devices can share with a Direct3D device or an OpenGL context. */
#pragma once

#include "view/choose.h"

enum graphics_api { API_NONE, API_OPENGL, API_DIRECT3D_9, API_DIRECT3D_10, API_DIRECT3D_11 };

/* The arguments of the graphics API's device query, without the platform and the output buffer. */
struct graphics_query {
    enum graphics_api api;
    cl_uint set; /* preferred or all devices; for OpenGL, the param_name */
    const cl_context_properties *properties; /* OpenGL */
    cl_uint source;                          /* Direct3D: the type of the object */
    void *object;
    /* Direct3D 9 takes arrays. If adapter_types is NULL, `object` is a single object. */
    cl_uint adapter_count, *adapter_types;
};

const char *graphics_api_name(enum graphics_api api);
/* Returns the query for the graphics object in a context's properties. Its api is API_NONE if the
 * properties name no such object. */
struct graphics_query graphics_query_for(const cl_context_properties *properties);
/* Finds the platform's visible devices of this type that can share with the object. A platform that
 * does not list the API's extension is not queried, since its function may be a stub that
 * aborts. */
void graphics_find_devices(const struct graphics_query *query,
                           const struct visible_platform *platform, cl_device_type type,
                           struct device_choice *found);
