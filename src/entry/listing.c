/* The calls that list platforms and devices, including the extension functions of clshim.h. */
#include "entry/loader_calls.h"
#include "entry/current.h"
#include "entry/gate.h"
#include "entry/sharing.h"
#include "view/naming.h"

#include <string.h>

cl_int CL_API_CALL loader_clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                                           cl_uint *num_platforms)
{
    if (!list_arguments_are_valid(num_entries, platforms, num_platforms))
        return CL_INVALID_VALUE;
    const struct view *view = current_view();
    cl_uint count = view ? (cl_uint)view->platforms.count : 0;
    for (cl_uint i = 0; platforms && i < num_entries && i < count; i++)
        platforms[i] = view->platforms.items[i].open.handle;
    if (platforms)
        sharing_note_platforms(count < num_entries ? count : num_entries);
    if (num_platforms)
        *num_platforms = count;
    if (!view)
        return current_failure();
    return count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int CL_API_CALL loader_clGetDeviceIDs(cl_platform_id platform, cl_device_type type,
                                         cl_uint num_entries, cl_device_id *devices,
                                         cl_uint *num_devices)
{
    platform = platform_or_default(platform);
    if (!platform)
        return CL_INVALID_PLATFORM;
    struct device_choice choice;
    cl_int status = choose_by_type(current_view(), platform, type, false, &choice);
    if (status != ASK_THE_DRIVER)
        return list_arguments_are_valid(num_entries, devices, num_devices)
                   ? return_devices(status, &choice, num_entries, devices, num_devices)
                   : CL_INVALID_VALUE;
    FUNCTION_TYPE(clGetDeviceIDs) get_devices = NEXT_FUNCTION(platform, clGetDeviceIDs);
    return get_devices ? get_devices(platform, type, num_entries, devices, num_devices)
                       : CL_INVALID_OPERATION;
}

/* The functions of clshim.h take no step of start-up, because the look-up that returned them has
 * already done so. */
static cl_int CL_API_CALL select_devices(const char *selectors, cl_uint num_entries,
                                         cl_device_id *devices, cl_uint *num_devices)
{
    if (!selectors || !list_arguments_are_valid(num_entries, devices, num_devices))
        return CL_INVALID_VALUE;
    gate_enter(NULL);
    const struct view *view = current_view();
    struct device_choice choice;
    cl_int status = view ? choose_by_selectors(view, selectors, &choice) : CL_DEVICE_NOT_FOUND;
    gate_leave();
    return return_devices(status, &choice, num_entries, devices, num_devices);
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_uint name, size_t size,
                                          void *value, size_t *size_ret)
{
    gate_enter(NULL);
    cl_int status = describe_device(current_view(), device, name, size, value, size_ret);
    gate_leave();
    return status;
}

void *own_extension(const char *name)
{
    if (name && strcmp(name, SELECT_DEVICES) == 0)
        return function_address((any_function)select_devices);
    if (name && strcmp(name, "clGetDeviceInfoCLSHIM") == 0)
        return function_address((any_function)get_device_info);
    return NULL;
}
