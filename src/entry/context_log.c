#include "entry/context_log.h"

#include "entry/current.h"
#include "view/naming.h"

static void write_line(struct arena *arena, void *context)
{
    FUNCTION_TYPE(clGetContextInfo) get_info = NEXT_FUNCTION(context, clGetContextInfo);
    cl_device_id *devices = arena_alloc(arena, MAX_DEVICES, sizeof(cl_device_id));
    if (get_info)
        get_info(context, CL_CONTEXT_DEVICES, MAX_DEVICES * sizeof(cl_device_id), devices, NULL);
    string_list names = {0};
    for (size_t i = 0; i < MAX_DEVICES && devices[i]; i++) {
        const char *label = label_of_device(arena, current_view(), devices[i]);
        const union cl_table calls = {.clGetDeviceInfo =
                                          NEXT_FUNCTION(devices[i], clGetDeviceInfo)};
        struct query query = {arena, &calls, .device = devices[i]};
        *LIST_ADD(arena, names) = label ? label : query_name(&query, CL_DEVICE_NAME);
    }
    log_fact(arena, &current_view()->settings->log, TAG_CONTEXT, "the program made a context %s",
             "on %s",
             names.count ? text_join(arena, names, ", ") : "devices that the driver does not name");
}

cl_context log_context(cl_context context)
{
    const struct view *view = current_view();
    if (context && view && view->settings->log.level >= LOG_INFO)
        arena_try_scratch(write_line, context);
    return context;
}
