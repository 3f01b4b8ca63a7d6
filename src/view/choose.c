#include "view/choose.h"

#include "view/device_set.h"

static bool is_of_type(const struct device *device, cl_device_type type)
{
    if ((uint32_t)type == CL_DEVICE_TYPE_ALL)
        return !device->outside_type_all;
    return device->type & type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
}

/* Returns the first visible device. OpenCL allows a custom device as the default only if there is
 * no other. */
static const size_t *default_device(const struct device_set *set)
{
    enum { ORDINARY = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR };
    FOR_EACH (index, set->visible)
        if ((set->devices.items[*index].type & (ORDINARY | CL_DEVICE_TYPE_CUSTOM)) !=
            CL_DEVICE_TYPE_CUSTOM)
            return index;
    return set->visible.items;
}

static cl_int choose_from_set(const struct device_set *set, cl_device_type type,
                              bool available_only, struct device_choice *choice)
{
    bool wants_default = (type & CL_DEVICE_TYPE_DEFAULT) && (uint32_t)type != CL_DEVICE_TYPE_ALL;
    const size_t *default_index = wants_default ? default_device(set) : NULL;
    size_t count_in_driver = 0, previous = 0;
    FOR_EACH (device, set->devices)
        if (is_of_type(device, type))
            count_in_driver++;

    cl_int status = CL_DEVICE_NOT_FOUND;
    choice->count = 0;
    choice->same_order = true;
    FOR_EACH (index, set->visible) {
        const struct device *device = &set->devices.items[*index];
        if (!is_of_type(device, type) && index != default_index)
            continue;
        status = CL_DEVICE_NOT_AVAILABLE;
        if (available_only && !device->available)
            continue;
        choice->devices[choice->count++] = device->handle;
        choice->same_order &= previous <= *index;
        previous = *index;
    }
    choice->same_devices =
        !(wants_default && set->devices.count) && choice->count == count_in_driver;
    return choice->count ? CL_SUCCESS : status;
}

cl_int choose_by_type(const struct view *view, cl_platform_id platform, cl_device_type type,
                      bool available_only, struct device_choice *choice)
{
    /* An unknown type may be the driver's own extension. The driver answers for it, unless that
     * could reveal a hidden device. */
    bool known_type =
        type && (type < 2 * CL_DEVICE_TYPE_CUSTOM || (uint32_t)type == CL_DEVICE_TYPE_ALL);
    struct visible_platform *visible = view ? view_find(view, platform) : NULL;
    if (!visible || (!known_type && !rules_may_hide(&view->settings->rules)))
        return ASK_THE_DRIVER;
    const struct device_set *set;
    cl_int status = device_set_get(view, visible, &set);
    if (status != CL_SUCCESS)
        return status;
    if (!known_type)
        return set->visible.count == set->devices.count ? ASK_THE_DRIVER : CL_INVALID_DEVICE_TYPE;
    return choose_from_set(set, type, available_only, choice);
}

bool view_allows(const struct view *view, cl_platform_id platform, cl_device_id device)
{
    const struct visible_platform *visible = view_find(view, platform);
    const struct device *listed = device_set_find(visible->devices, device);
    if (listed)
        return listed->prior_answer == WAS_SHOWN;
    cl_platform_id owner;
    query_value(&(struct query){NULL, visible->open.calls, .device = device}, CL_DEVICE_PLATFORM,
                &owner, sizeof owner);
    return !owner || owner == platform;
}

bool list_arguments_are_valid(cl_uint num_entries, const void *entries, const cl_uint *count)
{
    return entries ? num_entries > 0 : count != NULL;
}

cl_int return_devices(cl_int status, const struct device_choice *choice, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    cl_uint count = status == CL_SUCCESS ? choice->count : 0;
    for (cl_uint i = 0; devices && i < num_entries && i < count; i++)
        devices[i] = choice->devices[i];
    if (num_devices)
        *num_devices = count;
    return status;
}
