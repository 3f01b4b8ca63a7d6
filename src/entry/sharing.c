#include "entry/sharing.h"

#include "api/info.h"
#include "entry/current.h"
#include "entry/loader_calls.h"
#include "entry/properties.h"
#include "view/device_set.h"
#include "view/naming.h"

#include <clshim.h>

/* Whether the program has been given more than one platform. It may then be asking each in turn,
 * and could treat a second match as an error, or use one platform's extension functions on another
 * platform's device. */
static atomic_bool has_several_platforms;

void sharing_note_platforms(cl_uint count)
{
    if (count > 1)
        has_several_platforms = true;
}

/* Returns the first visible platform that has a device for the query, or NULL. */
static struct visible_platform *find_devices(const struct graphics_query *query,
                                             cl_device_type type, struct device_choice *found)
{
    FOR_EACH (platform, current_view()->platforms) {
        graphics_find_devices(query, platform, type, found);
        if (found->count)
            return platform;
    }
    return NULL;
}

enum sharing_outcome { FOLLOWED, NEEDS_FOLLOW, NEEDS_RULE };

struct sharing_event {
    enum sharing_outcome outcome;
    enum graphics_api api;
    cl_device_id device; /* the device that can share */
};

static const char *selector_of(struct arena *arena, const struct view *view, cl_device_id device)
{
    enum { MAX_SELECTOR = 4096 };
    char *selector = arena_alloc(arena, MAX_SELECTOR, 1);
    describe_device(view, device, CL_DEVICE_SELECTOR_CLSHIM, MAX_SELECTOR, selector, NULL);
    return selector;
}

static void log_event(struct arena *arena, void *context)
{
    const struct sharing_event *event = context;
    const struct view *view = current_view();
    const char *object = graphics_api_name(event->api);
    const char *device = label_of_device(arena, view, event->device);
    const struct log *log = &view->settings->log;
    if (!device)
        return;
    if (event->outcome == FOLLOWED)
        log_line(arena, log, LOG_INFO, "sharing: the program gets %s, which can share with its %s",
                 device, object);
    else if (event->outcome == NEEDS_FOLLOW)
        log_line(arena, log, LOG_INFO,
                 "sharing: a call for the program's %s failed, but %s can share with it; if the "
                 "program does not try that device too, set \"sharing = follow\" "
                 "(CLSHIM_SHARING=follow)",
                 object, device);
    else
        log_line(arena, log, LOG_INFO,
                 "sharing: the device that the program chose cannot share with its %s, but %s can; "
                 "\"prefer = %s\" puts that one first",
                 object, device, selector_of(arena, view, event->device));
}

static bool logs_events(const struct view *view)
{
    return view->settings->log.level >= LOG_INFO;
}

bool sharing_follow(const struct graphics_query *query, cl_device_type type,
                    struct device_choice *found)
{
    const struct view *view = current_view();
    if (!view || query->api == API_NONE)
        return false;
    enum sharing sharing = view->settings->sharing;
    bool follows = sharing == SHARING_FOLLOW || (sharing == SHARING_AUTO && !has_several_platforms);
    struct visible_platform *platform =
        follows || logs_events(view) ? find_devices(query, type, found) : NULL;
    if (platform && follows)
        platform->used_for_sharing = true;
    if (platform && logs_events(view))
        arena_try_scratch(log_event, &(struct sharing_event){follows ? FOLLOWED : NEEDS_FOLLOW,
                                                             query->api, found->devices[0]});
    return platform && follows;
}

cl_platform_id sharing_platform_of(cl_device_id device)
{
    const struct view *view = current_view();
    for (size_t i = 0; view && i < view->platforms.count; i++) {
        const struct visible_platform *platform = &view->platforms.items[i];
        if (platform->used_for_sharing && device_set_find(platform->devices, device))
            return platform->open.handle;
    }
    return NULL;
}

void sharing_advise_rule(const cl_context_properties *properties, cl_device_id device)
{
    const struct view *view = current_view();
    if (!view || !logs_events(view))
        return;
    struct graphics_query query = graphics_query_for(properties);
    struct device_choice found;
    if (query.api == API_NONE || !find_devices(&query, CL_DEVICE_TYPE_ALL, &found))
        return;
    for (cl_uint i = 0; i < found.count; i++)
        if (found.devices[i] == device)
            return; /* the device can share, so the context failed for another reason */
    arena_try_scratch(log_event, &(struct sharing_event){NEEDS_RULE, query.api, found.devices[0]});
}

/* Whether a driver's error may mean that the object is on another GPU. Drivers use different codes
 * for that, so every error counts except those about the arguments. */
static bool may_mean_no_device(cl_int status)
{
    return status != CL_SUCCESS && status != CL_INVALID_VALUE && status != CL_INVALID_PLATFORM;
}

cl_int CL_API_CALL loader_clGetGLContextInfoKHR(const cl_context_properties *properties,
                                                cl_gl_context_info name, size_t size, void *value,
                                                size_t *size_ret)
{
    struct platform_properties asked;
    cl_int status = find_platform(properties, &asked);
    if (status != CL_SUCCESS)
        return status;
    size_t own_size = SIZE_MAX, *answer_size = size_ret ? size_ret : &own_size;
    FUNCTION_TYPE(clGetGLContextInfoKHR) get = NEXT_FUNCTION(asked.platform, clGetGLContextInfoKHR);
    status = get ? get(asked.with_platform, name, size, value, answer_size) : CL_INVALID_OPERATION;
    /* A driver with no matching device reports success. The specification asks for an empty answer,
     * but rusticl answers with a NULL device. */
    bool is_empty = status == CL_SUCCESS &&
                    (!*answer_size || (value && size >= sizeof(void *) && !*(void **)value));
    struct graphics_query query = {API_OPENGL, name, .properties = properties};
    struct device_choice found;
    if (!(is_empty || may_mean_no_device(status)) ||
        !sharing_follow(&query, CL_DEVICE_TYPE_ALL, &found))
        return status;
    return give_info(found.devices, found.count * sizeof(cl_device_id), size, value, size_ret);
}

/* Completes a Direct3D query for which the driver returned this status. */
static cl_int finish_query(cl_int status, const struct graphics_query *query, cl_uint num_entries,
                           cl_device_id *devices, cl_uint *num_devices)
{
    bool is_empty = status == CL_SUCCESS && num_devices && !*num_devices;
    struct device_choice found;
    if (!(is_empty || may_mean_no_device(status)) ||
        !list_arguments_are_valid(num_entries, devices, num_devices) ||
        !sharing_follow(query, CL_DEVICE_TYPE_ALL, &found))
        return status;
    return return_devices(CL_SUCCESS, &found, num_entries, devices, num_devices);
}

/* The queries of Direct3D 10 and 11 have the same arguments. */
static cl_int query_direct3d(enum slot slot, cl_platform_id platform, struct graphics_query query,
                             cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
    platform = platform_or_default(platform);
    if (!platform)
        return CL_INVALID_PLATFORM;
    FUNCTION_TYPE(clGetDeviceIDsFromD3D11KHR)
    get = (FUNCTION_TYPE(clGetDeviceIDsFromD3D11KHR))next_function(platform, slot);
    cl_int status = get ? get(platform, query.source, query.object, query.set, num_entries, devices,
                              num_devices)
                        : CL_INVALID_OPERATION;
    return finish_query(status, &query, num_entries, devices, num_devices);
}

cl_int CL_API_CALL loader_clGetDeviceIDsFromD3D10KHR(cl_platform_id platform, cl_uint source,
                                                     void *object, cl_uint set, cl_uint num_entries,
                                                     cl_device_id *devices, cl_uint *num_devices)
{
    struct graphics_query query = {API_DIRECT3D_10, set, .source = source, .object = object};
    return query_direct3d(SLOT_clGetDeviceIDsFromD3D10KHR, platform, query, num_entries, devices,
                          num_devices);
}

cl_int CL_API_CALL loader_clGetDeviceIDsFromD3D11KHR(cl_platform_id platform, cl_uint source,
                                                     void *object, cl_uint set, cl_uint num_entries,
                                                     cl_device_id *devices, cl_uint *num_devices)
{
    struct graphics_query query = {API_DIRECT3D_11, set, .source = source, .object = object};
    return query_direct3d(SLOT_clGetDeviceIDsFromD3D11KHR, platform, query, num_entries, devices,
                          num_devices);
}

cl_int CL_API_CALL loader_clGetDeviceIDsFromDX9MediaAdapterKHR(
    cl_platform_id platform, cl_uint adapter_count, cl_uint *adapter_types, void *adapters,
    cl_uint set, cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
    platform = platform_or_default(platform);
    if (!platform)
        return CL_INVALID_PLATFORM;
    FUNCTION_TYPE(clGetDeviceIDsFromDX9MediaAdapterKHR)
    get = NEXT_FUNCTION(platform, clGetDeviceIDsFromDX9MediaAdapterKHR);
    cl_int status = get ? get(platform, adapter_count, adapter_types, adapters, set, num_entries,
                              devices, num_devices)
                        : CL_INVALID_OPERATION;
    struct graphics_query query = {API_DIRECT3D_9, set, .object = adapters,
                                   .adapter_count = adapter_count, .adapter_types = adapter_types};
    return adapter_types ? finish_query(status, &query, num_entries, devices, num_devices) : status;
}
