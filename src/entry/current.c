#include "entry/current.h"

#include "dispatch/tables.h"
#include "startup/logging.h"
#include "startup/startup.h"
#include "view/device_set.h"

static const union cl_table *next_calls;
static _Atomic(const struct view *) published;
static atomic_int last_failure = CL_PLATFORM_NOT_FOUND_KHR;

const struct view *current_view(void)
{
    return published;
}

cl_int current_failure(void)
{
    return last_failure;
}

cl_platform_id platform_or_default(cl_platform_id platform)
{
    const struct view *view = platform ? NULL : published;
    return view ? view->default_platform : platform;
}

bool current_advance(struct arena *arena, struct startup *startup)
{
    if (startup_step(arena, startup))
        return false;
    log_startup(arena, startup);
    struct view *view = view_of(arena, startup);
    device_sets_begin(arena, view);
    published = view;
    return true;
}

void current_withdraw(cl_int failure)
{
    last_failure = failure;
    published = NULL;
}

any_function next_function(const void *object, enum slot slot)
{
    return next_calls ? next_calls->slots[slot] : tables_find(object, slot);
}

void current_forward_to(const union cl_table *beneath)
{
    next_calls = beneath;
}

bool current_is_layer(void)
{
    return next_calls != NULL;
}
