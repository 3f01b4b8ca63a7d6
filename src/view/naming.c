#include "view/naming.h"

#include "api/info.h"
#include "os/system.h"
#include "policy/identity.h"
#include "policy/unique.h"
#include "startup/logging.h"
#include "view/device_set.h"

#include <clshim.h>

struct selection {
    const struct view *view;
    const char *selectors;
    struct device_choice *choice;
    cl_int status;
};

static void select_devices(struct arena *scratch, void *context)
{
    struct selection *selection = context;
    const struct view *view = selection->view;
    const struct rules *rules = &view->settings->rules;
    problem_list problems = {0};
    struct rules wanted = {0};
    rule_parse(scratch, RULE_ONLY, selection->selectors, &wanted.only,
               &(struct complaints){&problems, .source = "clSelectDevicesCLSHIM"});
    log_problems(scratch, &view->settings->log, problems);
    selection->status = CL_INVALID_VALUE;
    if (problems.count)
        return;

    const struct device_set **sets = arena_alloc(scratch, view->platforms.count, sizeof *sets);
    for (size_t i = 0; i < view->platforms.count; i++) {
        cl_int status = device_set_get(view, &view->platforms.items[i], &sets[i]);
        if (status == CL_OUT_OF_HOST_MEMORY)
            arena_exhausted(scratch);
        if (status != CL_SUCCESS)
            sets[i] = NULL;
    }
    driver_list drivers = current_drivers(scratch, view, rules_need_memory(&wanted));
    candidate_list candidates = identify(scratch, &drivers, os_adapters(scratch, true));
    ranked_list all = rank(scratch, candidates, rules).devices, given = {0};
    FOR_EACH (ranked, all)
        for (size_t i = 0; i < view->platforms.count; i++)
            if (device_set_find(sets[i], ranked->candidate.device->handle)) {
                *LIST_ADD(scratch, given) = *ranked;
                break;
            }

    struct device_choice *choice = selection->choice;
    ranked_list matches = ranking_select(scratch, given, &wanted.only, rules);
    for (choice->count = 0; choice->count < matches.count && choice->count < MAX_DEVICES;
         choice->count++)
        choice->devices[choice->count] = matches.items[choice->count].candidate.device->handle;
    selection->status = choice->count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int choose_by_selectors(const struct view *view, const char *selectors,
                           struct device_choice *choice)
{
    struct selection selection = {view, selectors, .choice = choice};
    return arena_try_scratch(select_devices, &selection) ? selection.status : CL_OUT_OF_HOST_MEMORY;
}

static const struct candidate *candidate_with(candidate_list candidates, cl_device_id handle)
{
    FOR_EACH (candidate, candidates)
        if (handle && candidate->device && candidate->device->handle == handle)
            return candidate;
    return NULL;
}

struct info_request {
    const struct view *view;
    cl_device_id device;
    cl_uint name;
    size_t size, *size_ret;
    void *value;
    cl_int status;
};

static void answer_request(struct arena *scratch, void *context)
{
    struct info_request *request = context;
    driver_list drivers =
        current_drivers(scratch, request->view, request->name == CL_DEVICE_KIND_CLSHIM);
    candidate_list all = identify(scratch, &drivers, os_adapters(scratch, true));
    const struct candidate *device = candidate_with(all, request->device);
    if (!device) {
        request->status = CL_INVALID_DEVICE;
        return;
    }
    const char *text = NULL;
    if (request->name == CL_DEVICE_KIND_CLSHIM)
        text = kind_word(device->kind);
    else if (request->name == CL_DEVICE_PRODUCT_CLSHIM)
        text = device->product;
    else if (request->name == CL_DEVICE_SELECTOR_CLSHIM)
        text = unique_selector(scratch, &drivers, all, device);
    request->status = CL_INVALID_VALUE;
    if (text)
        request->status =
            give_info(text, strlen(text) + 1, request->size, request->value, request->size_ret);
}

cl_int describe_device(const struct view *view, cl_device_id device, cl_uint name, size_t size,
                       void *value, size_t *size_ret)
{
    struct info_request request = {view, device, name, size, size_ret, value, CL_INVALID_DEVICE};
    return !view || arena_try_scratch(answer_request, &request) ? request.status
                                                                : CL_OUT_OF_HOST_MEMORY;
}

const char *label_of_device(struct arena *arena, const struct view *view, cl_device_id device)
{
    driver_list drivers = current_drivers(arena, view, false);
    candidate_list all = identify(arena, &drivers, view->startup->adapters);
    const struct candidate *candidate = candidate_with(all, device);
    return candidate ? unique_label(arena, &drivers, all, candidate) : NULL;
}
