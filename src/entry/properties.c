#include "entry/properties.h"

#include "entry/current.h"

cl_context_properties property_value(const cl_context_properties *list, cl_context_properties name)
{
    for (const cl_context_properties *property = list; property && *property; property += 2)
        if (*property == name)
            return property[1];
    return 0;
}

const cl_context_properties *with_platform(const cl_context_properties *list,
                                           cl_platform_id platform, struct property_list *copy)
{
    size_t length = 0;
    for (const cl_context_properties *property = list; property && *property; property += 2) {
        if (*property == CL_CONTEXT_PLATFORM)
            continue;
        if (length == 2 * (size_t)MAX_PROPERTIES)
            return NULL;
        copy->items[length++] = property[0];
        copy->items[length++] = property[1];
    }
    copy->items[length++] = CL_CONTEXT_PLATFORM;
    copy->items[length++] = (cl_context_properties)platform;
    copy->items[length] = 0;
    return copy->items;
}

cl_int find_platform(const cl_context_properties *given, struct platform_properties *found)
{
    cl_platform_id named = (cl_platform_id)property_value(given, CL_CONTEXT_PLATFORM);
    found->has_others = false;
    for (const cl_context_properties *property = given; property && *property; property += 2) {
        if (*property == CL_CONTEXT_PLATFORM && !named)
            return CL_INVALID_PLATFORM;
        found->has_others |=
            *property != CL_CONTEXT_PLATFORM && *property != CL_CONTEXT_INTEROP_USER_SYNC;
    }
    found->platform = platform_or_default(named);
    if (!with_platform(given, found->platform, &found->copy))
        return CL_INVALID_PROPERTY;
    found->with_platform = named ? given : found->copy.items;

    const struct view *view = current_view();
    const struct visible_platform *visible = view ? view_find(view, found->platform) : NULL;
    /* If the list names no platform, a driver uses its own first platform, but a loader beneath the
     * layer uses its default one. */
    found->is_unambiguous = named || (visible && visible->index == 0 && !current_is_layer());
    return found->platform && (!view || visible) ? CL_SUCCESS : CL_INVALID_PLATFORM;
}
