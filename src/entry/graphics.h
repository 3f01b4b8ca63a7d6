/* Asks a platform which of its devices can share with a Direct3D device or an OpenGL context. */
#pragma once

#include "view/choose.h"

enum graphics_api { API_NONE, API_OPENGL, API_DIRECT3D_9, API_DIRECT3D_10, API_DIRECT3D_11 };

/* The arguments of the API's own query, less the platform and the room for the answer. */
struct graphics_query {
    enum graphics_api api;
    cl_uint set; /* which devices: the preferred ones or all, or OpenGL's param_name */
    const cl_context_properties *properties; /* OpenGL */
    cl_uint source;                          /* Direct3D: the type of the object */
    void *object;
    /* Direct3D 9 takes arrays. Where the types are NULL, there is just the one object. */
    cl_uint adapter_count, *adapter_types;
};

const char *graphics_api_name(enum graphics_api api);
/* The query for the object that a context's properties share with; API_NONE if there is none. */
struct graphics_query graphics_query_for(const cl_context_properties *properties);
/* The visible devices of that type which the platform names in its answer. A platform that does
 * not list the API's extension is not asked, since its function may be a stub that aborts. */
void graphics_find_devices(const struct graphics_query *query,
                           const struct visible_platform *platform, cl_device_type type,
                           struct device_choice *found);
