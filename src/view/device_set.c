#include "view/device_set.h"

#include "driver/devices.h"
#include "os/store.h"
#include "os/system.h"
#include "os/thread.h"
#include "policy/identity.h"
#include "probe/marker.h"

#include <stdlib.h>
#include <string.h>

static struct device_set *current_set(const struct visible_platform *platform)
{
    struct device_set *set = platform->devices;
    OS_NOTIFY_SANITIZER(acquire, &platform->devices);
    return set;
}

static struct platform *platform_in(driver_list drivers, const struct view *view,
                                    const struct visible_platform *platform)
{
    struct driver *driver = &drivers.items[platform->slot - view->startup->slots.items];
    return &driver->facts.platforms.items[platform->index];
}

driver_list current_drivers(struct arena *arena, const struct view *view, bool thorough)
{
    driver_list drivers = view->startup->drivers;
    LIST_UNSHARE(arena, drivers);
    FOR_EACH (driver, drivers)
        LIST_UNSHARE(arena, driver->facts.platforms);
    FOR_EACH (visible, view->platforms) {
        const struct device_set *set = current_set(visible);
        struct platform *platform = platform_in(drivers, view, visible);
        if (set)
            platform->devices = set->devices;
        LIST_UNSHARE(arena, platform->devices);
        if (thorough)
            driver_query_memory(arena, &visible->open, platform->devices);
    }
    return drivers;
}

const struct device *device_set_find(const struct device_set *set, cl_device_id handle)
{
    for (size_t i = 0; set && i < set->devices.count; i++)
        if (set->devices.items[i].handle == handle)
            return &set->devices.items[i];
    return NULL;
}

void device_sets_begin(struct arena *arena, const struct view *view)
{
    for (size_t i = 0; i < view->platforms.count; i++) {
        struct visible_platform *platform = &view->platforms.items[i];
        /* If querying memory is slow, fill_set decides later whether to do it. */
        if (platform->slot->state != READY || platform->open.memory_is_costly)
            continue;
        const struct ranked_platform *ranked_platform = &view->startup->ranking.platforms.items[i];
        struct device_set *set = arena_alloc(arena, 1, sizeof *set);
        *set = (struct device_set){.owned_by_startup = true,
                                   .devices = ranked_platform->platform->devices};
        FOR_EACH (device, set->devices)
            device->prior_answer = WAS_HIDDEN;
        FOR_EACH (ranked, ranked_platform->devices) {
            size_t index = (size_t)(ranked->candidate.device - set->devices.items);
            set->devices.items[index].prior_answer = WAS_SHOWN;
            *LIST_ADD(arena, set->visible) = index;
        }
        platform->devices = set;
    }
}

/* The state of one call of device_set_get. All that it allocates is temporary, except the new
 * set. */
struct set_update {
    const struct view *view;
    struct visible_platform *platform;
    bool is_first;
    struct device_handles handles;
    cl_int status;
    struct device_set *set;
};

static bool has_handles(const struct device_set *set, const struct device_handles *handles)
{
    bool same = set && set->devices.count == handles->count;
    for (size_t i = 0; same && i < handles->count; i++)
        same = set->devices.items[i].handle == handles->items[i];
    return same;
}

static enum prior_answer prior_answer_for(const struct device_set *set, const struct device *device)
{
    for (; set; set = set->previous) {
        const struct device *earlier = device_set_find(set, device->handle);
        if (earlier && strcmp(earlier->name, device->name) == 0)
            return earlier->prior_answer;
    }
    return NOT_ANSWERED;
}

/* Ranks the new set together with all other devices, since `best` and `duplicate` depend on
 * them. */
static void rank_set(struct arena *scratch, void *context)
{
    const struct set_update *update = context;
    const struct view *view = update->view;
    struct device_set *set = update->set;
    driver_list drivers = current_drivers(scratch, view, false);
    struct platform *own = platform_in(drivers, view, update->platform);
    own->devices = set->devices;
    /* On Linux, start-up reads the system's list of GPUs only if some driver offered a GPU. */
    adapter_list adapters = view->startup->adapters;
    if (!view->startup->has_adapters && !os_is_windows && any_is_gpu(set->devices))
        adapters = os_adapters(scratch, true);
    struct ranking ranking =
        rank(scratch, identify(scratch, &drivers, adapters), &view->settings->rules);
    FOR_EACH (device, set->devices)
        device->prior_answer = WAS_HIDDEN;
    FOR_EACH (ranked, ranking.devices) {
        if (ranked->candidate.platform != own)
            continue;
        size_t index = (size_t)(ranked->candidate.device - own->devices.items);
        set->devices.items[index].prior_answer = WAS_SHOWN;
        set->visible.items[set->visible.count++] = index;
    }
}

static void fill_set(struct arena *arena, void *context)
{
    struct set_update *update = context;
    const struct visible_platform *platform = update->platform;
    struct device_set *set = update->set;
    set->devices = driver_query_devices(arena, &platform->open, &update->handles);
    set->visible.items = arena_alloc(arena, set->devices.count, sizeof *set->visible.items);
    size_t gpus = 0;
    FOR_EACH (device, set->devices) {
        device->prior_answer = prior_answer_for(set->previous, device);
        if ((device->type & TYPE_GPU) && !is_software_vendor(device->vendor_id))
            gpus++;
    }
    /* The memory decides a GPU's kind. That matters even without rules, since the kind decides
     * which GPU of the first platform a program gets. */
    if (rules_need_memory(&update->view->settings->rules) ||
        (gpus > 1 && platform == update->view->platforms.items))
        driver_query_memory(arena, &platform->open, set->devices);
}

static void free_set(struct device_set *set)
{
    if (set->owned_by_startup)
        return;
    arena_free(&set->arena);
    free(set);
}

/* A set is allocated with calloc and not in its own arena, or a leak checker would find no pointer
 * to the start of any block. */
static void publish_set(struct arena *scratch, struct set_update *update)
{
    struct device_set *current = current_set(update->platform);
    while (!has_handles(current, &update->handles)) {
        struct device_set *set = update->set = calloc(1, sizeof *set);
        if (!set)
            arena_exhausted(scratch);
        set->previous = current;
        bool built =
            arena_try(&set->arena, fill_set, update) && arena_try(scratch, rank_set, update);
        OS_NOTIFY_SANITIZER(release, &update->platform->devices);
        if (!built || !atomic_compare_exchange_strong(&update->platform->devices, &current, set))
            free_set(set);
        if (!built)
            arena_exhausted(scratch);
        current = current_set(update->platform);
    }
    update->set = current;
}

/* A deferred first listing is still part of starting the driver, so it has a marker too. The marker
 * is skipped in a sandbox, which may let PoCL read files but forbid creating one. */
static void update_set(struct arena *scratch, void *context)
{
    struct set_update *update = context;
    const struct cache *cache = update->view->startup->cache;
    const char *marker = update->is_first && cache && !os_has_own_sandbox(scratch)
                             ? marker_create(scratch, cache->folder)
                             : NULL;
    if (update->is_first)
        update->status = driver_get_handles(&update->platform->open, &update->handles);
    if (update->status == CL_SUCCESS)
        publish_set(scratch, update);
    if (marker)
        os_remove(scratch, marker);
}

/* Returns true for the one call that is to do the first listing, if start-up deferred it.
 *
 * PoCL fails if a second thread calls during its first listing, so other threads wait. The wait has
 * a limit, since the driver may need a lock that they hold. After that they call the driver, as
 * under the Khronos loader. A call from the driver itself, or in a forked child, does not wait. */
static bool claim_first_listing(struct visible_platform *platform)
{
    enum { PAUSE_MS = 1, LONGEST_PAUSE_MS = 30000 };
    if (platform->devices || platform->slot->state == READY)
        return false;
    /* A plugin's constructor that is running now may be about to list devices too. It must go
     * first, or it would wait for the driver while the driver waits for the linker's lock. */
    os_await_linker();
    struct stopwatch stopwatch = {0};
    while (!platform->devices && stopwatch_read_ms(&stopwatch) < LONGEST_PAUSE_MS) {
        unsigned long process = platform->first_process;
        if (process != os_process_id() &&
            atomic_compare_exchange_strong(&platform->first_process, &process, os_process_id())) {
            platform->first_thread = os_thread_id();
            return true;
        }
        if (platform->first_thread == os_thread_id())
            break;
        os_sleep_ms(PAUSE_MS);
    }
    return false;
}

cl_int device_set_get(const struct view *view, struct visible_platform *platform,
                      const struct device_set **set)
{
    struct set_update update; /* not zeroed, because it is large and programs repeat this call */
    update.view = view;
    update.platform = platform;
    update.is_first = claim_first_listing(platform);
    if (!update.is_first) {
        update.status = driver_get_handles(&platform->open, &update.handles);
        *set = current_set(platform);
        if (update.status != CL_SUCCESS || has_handles(*set, &update.handles))
            return update.status;
    }
    bool cancellable = os_allow_cancellation(false);
    if (!arena_try_scratch(update_set, &update))
        update.status = CL_OUT_OF_HOST_MEMORY;
    if (update.is_first && update.status != CL_SUCCESS) {
        platform->first_thread = 0;
        platform->first_process = 0;
    }
    os_allow_cancellation(cancellable);
    *set = update.status == CL_SUCCESS ? update.set : NULL;
    return update.status;
}

void device_sets_free(const struct view *view)
{
    FOR_EACH (platform, view->platforms)
        for (struct device_set *set = platform->devices, *previous; set; set = previous) {
            previous = set->previous;
            free_set(set);
        }
}
