/* The view is the list of platforms that the program sees. The list never changes, so any thread
 * may read it. Each platform points to its current devices; see device_set.h. */
#pragma once

#include "startup/state.h"

#include <stdatomic.h>

struct visible_platform {
    struct open_platform open;
    const struct driver_slot *slot;
    size_t index; /* its index among its driver's platforms */
    const char *suffix;

    _Atomic(struct device_set *) devices; /* NULL until the devices are first listed */
    /* The process and thread that do the first listing, or 0. */
    atomic_ulong first_process;
    atomic_uintptr_t first_thread;
    atomic_bool used_for_sharing; /* `sharing` has given the program one of its devices */
};

struct view {
    const struct settings *settings;
    const struct startup *startup;
    LIST(struct visible_platform) platforms;
    cl_platform_id default_platform;
};

struct view *view_of(struct arena *arena, const struct startup *startup);
struct visible_platform *view_find(const struct view *view, cl_platform_id handle);
/* Returns an extension function from the first platform that has it. If with_suffix is true, it
 * asks the platforms whose ICD suffix ends the name. Otherwise it asks those that have no
 * suffix. */
void *view_function_by_suffix(const struct view *view, const char *name, bool with_suffix);
