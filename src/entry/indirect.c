/* The calls whose first argument is not an OpenCL object. Their driver is found from a list of
 * objects or from the context properties. */
#include "dispatch/tables.h"
#include "entry/context_log.h"
#include "entry/current.h"
#include "entry/loader_calls.h"
#include "entry/properties.h"
#include "entry/sharing.h"

#include <string.h>

static cl_context create_on_devices(const cl_context_properties *properties, cl_uint num_devices,
                                    const cl_device_id *devices, context_callback notify,
                                    void *user_data, cl_int *errcode_ret)
{
    FUNCTION_TYPE(clCreateContext) create = NEXT_FUNCTION(devices[0], clCreateContext);
    if (!create)
        return fail_with(errcode_ret, CL_INVALID_OPERATION);
    /* If the program got this device through `sharing`, its properties still name the platform that
     * it first asked. Replace that with the device's platform. */
    cl_platform_id own = sharing_platform_of(devices[0]);
    cl_platform_id named =
        own ? (cl_platform_id)property_value(properties, CL_CONTEXT_PLATFORM) : NULL;
    struct property_list copy;
    if (named && named != own && with_platform(properties, own, &copy))
        properties = copy.items;
    return log_context(create(properties, num_devices, devices, notify, user_data, errcode_ret));
}

cl_context CL_API_CALL loader_clCreateContext(const cl_context_properties *properties,
                                              cl_uint num_devices, const cl_device_id *devices,
                                              context_callback notify, void *user_data,
                                              cl_int *errcode_ret)
{
    if (!num_devices || !devices)
        return fail_with(errcode_ret, CL_INVALID_VALUE);
    if (!devices[0])
        return fail_with(errcode_ret, CL_INVALID_DEVICE);
    cl_context context =
        create_on_devices(properties, num_devices, devices, notify, user_data, errcode_ret);
    if (!context)
        sharing_advise_rule(properties, devices[0]);
    return context;
}

/* Compares a context that the driver made by type with our choice of devices, and narrows the
 * choice to what the driver used. Returns true if the context can be returned as it is.
 *
 * Intel's driver uses only the first device, and some of its releases ignore the platform. Only the
 * driver knows which devices can share with OpenGL or Direct3D, or that AMD's offline devices need
 * no hardware. Such a choice by the driver overrides our order, but never reveals a hidden
 * device. */
static bool reconcile_with_context(cl_context context, const struct platform_properties *found,
                                   struct device_choice *choice)
{
    cl_device_id taken[MAX_DEVICES] = {NULL};
    FUNCTION_TYPE(clGetContextInfo) get_info = NEXT_FUNCTION(context, clGetContextInfo);
    if (get_info)
        get_info(context, CL_CONTEXT_DEVICES, sizeof taken, taken, NULL);
    cl_uint count = 0, allowed = 0;
    for (; count < MAX_DEVICES && taken[count]; count++)
        if (view_allows(current_view(), found->platform, taken[count]))
            taken[allowed++] = taken[count];
    if (found->has_others && allowed) {
        memcpy(choice->devices, taken, allowed * sizeof(cl_device_id));
        choice->count = allowed;
    } else if (count && count < choice->count) {
        choice->count = count;
    }
    if (!count)
        return choice->same_devices;
    return allowed == count && (found->has_others || (choice->same_order && found->is_unambiguous));
}

static cl_context create_by_type(const cl_context_properties *properties,
                                 const struct platform_properties *found, cl_device_type type,
                                 context_callback notify, void *user_data, cl_int *errcode_ret)
{
    struct device_choice choice;
    cl_int status = choose_by_type(current_view(), found->platform, type, true, &choice);

    /* Programs can read a context's properties back, so pass their own list wherever possible. */
    FUNCTION_TYPE(clCreateContextFromType) create =
        NEXT_FUNCTION(found->platform, clCreateContextFromType);
    const cl_context_properties *for_driver =
        found->is_unambiguous ? properties : found->with_platform;
    if (status == ASK_THE_DRIVER)
        return create ? log_context(create(for_driver, type, notify, user_data, errcode_ret))
                      : fail_with(errcode_ret, CL_INVALID_OPERATION);
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
        return fail_with(errcode_ret, status);
    if (create && (choice.same_devices || (found->has_others && choice.count))) {
        cl_context context = create(for_driver, type, notify, user_data, errcode_ret);
        if (context && reconcile_with_context(context, found, &choice))
            return log_context(context);
        /* The driver was asked for exactly what we would choose, so its failure is final. */
        if (!context && choice.same_devices && for_driver == found->with_platform)
            return NULL;
        FUNCTION_TYPE(clReleaseContext) release =
            context ? NEXT_FUNCTION(context, clReleaseContext) : NULL;
        if (release)
            release(context);
    }
    return choice.count ? create_on_devices(properties, choice.count, choice.devices, notify,
                                            user_data, errcode_ret)
                        : fail_with(errcode_ret, status);
}

cl_context CL_API_CALL loader_clCreateContextFromType(const cl_context_properties *properties,
                                                      cl_device_type type, context_callback notify,
                                                      void *user_data, cl_int *errcode_ret)
{
    struct platform_properties asked;
    cl_int status = find_platform(properties, &asked);
    if (status != CL_SUCCESS)
        return fail_with(errcode_ret, status);
    cl_context context = create_by_type(properties, &asked, type, notify, user_data, errcode_ret);
    if (context)
        return context;
    struct graphics_query query = graphics_query_for(properties);
    struct device_choice shared;
    bool is_default = type == CL_DEVICE_TYPE_DEFAULT;
    if (!sharing_follow(&query, is_default ? CL_DEVICE_TYPE_ALL : type, &shared))
        return NULL;
    return create_on_devices(asked.with_platform, is_default ? 1 : shared.count, shared.devices,
                             notify, user_data, errcode_ret);
}

cl_int CL_API_CALL loader_clWaitForEvents(cl_uint num_events, const cl_event *events)
{
    if (!num_events || !events)
        return CL_INVALID_VALUE;
    if (!events[0])
        return CL_INVALID_EVENT;
    FUNCTION_TYPE(clWaitForEvents) wait = DRIVER_FUNCTION(events[0], clWaitForEvents);
    return wait ? wait(num_events, events) : CL_INVALID_OPERATION;
}

/* cl_khr_icd specifies that this function does nothing. */
cl_int CL_API_CALL loader_clUnloadCompiler(void)
{
    return CL_SUCCESS;
}
