#include "entry/graphics.h"

#include "entry/current.h"
#include "entry/properties.h"
#include "view/device_set.h"

/* The Khronos headers for Direct3D need the Windows headers, so their constants are repeated
 * here. */
enum {
    GL_CONTEXT = 0x2008,
    GL_CURRENT_DEVICE = 0x2006,
    D3D9_CONTEXT = 0x2025,
    D3D9_ADAPTER = 0x2020,
    D3D9EX_CONTEXT = 0x2026,
    D3D9EX_ADAPTER = 0x2021,
    DXVA_CONTEXT = 0x2027,
    DXVA_ADAPTER = 0x2022,
    D3D9_PREFERRED_DEVICES = 0x2023,
    D3D10_CONTEXT = 0x4014,
    D3D10_DEVICE = 0x4010,
    D3D10_PREFERRED_DEVICES = 0x4012,
    D3D11_CONTEXT = 0x401D,
    D3D11_DEVICE = 0x4019,
    D3D11_PREFERRED_DEVICES = 0x401B,
};

static const struct {
    const char *name, *extension;
} apis[] = {
    [API_OPENGL] = {"OpenGL context", "cl_khr_gl_sharing"},
    [API_DIRECT3D_9] = {"Direct3D 9 device", "cl_khr_dx9_media_sharing"},
    [API_DIRECT3D_10] = {"Direct3D 10 device", "cl_khr_d3d10_sharing"},
    [API_DIRECT3D_11] = {"Direct3D 11 device", "cl_khr_d3d11_sharing"},
};

const char *graphics_api_name(enum graphics_api api)
{
    return apis[api].name;
}

struct graphics_query graphics_query_for(const cl_context_properties *properties)
{
    static const struct {
        cl_context_properties property;
        enum graphics_api api;
        cl_uint source, set;
    } objects[] = {
        {GL_CONTEXT, API_OPENGL, 0, GL_CURRENT_DEVICE},
        {D3D9_CONTEXT, API_DIRECT3D_9, D3D9_ADAPTER, D3D9_PREFERRED_DEVICES},
        {D3D9EX_CONTEXT, API_DIRECT3D_9, D3D9EX_ADAPTER, D3D9_PREFERRED_DEVICES},
        {DXVA_CONTEXT, API_DIRECT3D_9, DXVA_ADAPTER, D3D9_PREFERRED_DEVICES},
        {D3D10_CONTEXT, API_DIRECT3D_10, D3D10_DEVICE, D3D10_PREFERRED_DEVICES},
        {D3D11_CONTEXT, API_DIRECT3D_11, D3D11_DEVICE, D3D11_PREFERRED_DEVICES},
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        void *object = (void *)property_value(properties, objects[i].property);
        if (object)
            return (struct graphics_query){objects[i].api, objects[i].set, properties,
                                           objects[i].source, .object = object};
    }
    return (struct graphics_query){.api = API_NONE};
}

struct extension_search {
    const struct visible_platform *platform;
    const char *extension;
    bool found;
};

/* Searches the platform's extensions and then each visible device's, because a platform lists only
 * the extensions that all of its devices have. */
static void search_extensions(struct arena *arena, void *context)
{
    struct extension_search *search = context;
    const struct open_platform *open = &search->platform->open;
    struct query query = {arena, open->calls, .platform = open->handle};
    search->found = word_list_has(query_text(&query, CL_PLATFORM_EXTENSIONS), search->extension);
    const struct device_set *set = search->platform->devices;
    for (size_t i = 0; set && i < set->visible.count && !search->found; i++) {
        query.device = set->devices.items[set->visible.items[i]].handle;
        search->found = word_list_has(query_text(&query, CL_DEVICE_EXTENSIONS), search->extension);
    }
}

static cl_int query_opengl(const struct graphics_query *query, cl_platform_id platform,
                           cl_device_id *devices)
{
    struct property_list copy;
    const cl_context_properties *properties = with_platform(query->properties, platform, &copy);
    FUNCTION_TYPE(clGetGLContextInfoKHR) get = NEXT_FUNCTION(platform, clGetGLContextInfoKHR);
    return get && properties
               ? get(properties, query->set, MAX_DEVICES * sizeof(cl_device_id), devices, NULL)
               : CL_INVALID_OPERATION;
}

static cl_int query_direct3d_9(struct graphics_query query, cl_platform_id platform,
                               cl_device_id *devices)
{
    FUNCTION_TYPE(clGetDeviceIDsFromDX9MediaAdapterKHR)
    get = NEXT_FUNCTION(platform, clGetDeviceIDsFromDX9MediaAdapterKHR);
    if (!get)
        return CL_INVALID_OPERATION;
    return query.adapter_types ? get(platform, query.adapter_count, query.adapter_types,
                                     query.object, query.set, MAX_DEVICES, devices, &(cl_uint){0})
                               : get(platform, 1, &query.source, (void *)&query.object, query.set,
                                     MAX_DEVICES, devices, &(cl_uint){0});
}

/* Writes the driver's answer to devices, and leaves the remaining entries as they are. */
static cl_int query_driver(const struct graphics_query *query, cl_platform_id platform,
                           cl_device_id *devices)
{
    if (query->api == API_OPENGL)
        return query_opengl(query, platform, devices);
    if (query->api == API_DIRECT3D_9)
        return query_direct3d_9(*query, platform, devices);
    FUNCTION_TYPE(clGetDeviceIDsFromD3D11KHR)
    get = query->api == API_DIRECT3D_10 ? NEXT_FUNCTION(platform, clGetDeviceIDsFromD3D10KHR)
                                        : NEXT_FUNCTION(platform, clGetDeviceIDsFromD3D11KHR);
    return get ? get(platform, query->source, query->object, query->set, MAX_DEVICES, devices,
                     &(cl_uint){0})
               : CL_INVALID_OPERATION;
}

static bool array_has_device(cl_device_id device, const cl_device_id *devices)
{
    for (size_t i = 0; i < MAX_DEVICES && devices[i]; i++)
        if (devices[i] == device)
            return true;
    return false;
}

void graphics_find_devices(const struct graphics_query *query,
                           const struct visible_platform *platform, cl_device_type type,
                           struct device_choice *found)
{
    found->count = 0;
    struct extension_search search = {platform, .extension = apis[query->api].extension};
    arena_try_scratch(search_extensions, &search);
    cl_device_id answer[MAX_DEVICES] = {NULL};
    if (!search.found || query_driver(query, platform->open.handle, answer) != CL_SUCCESS ||
        choose_by_type(current_view(), platform->open.handle, type, false, found) != CL_SUCCESS) {
        found->count = 0;
        return;
    }
    cl_uint kept = 0;
    for (cl_uint i = 0; i < found->count; i++)
        if (array_has_device(found->devices[i], answer))
            found->devices[kept++] = found->devices[i];
    found->count = kept;
}
