/* Small checks for things that work, but could be better. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/driver_info.h"
#include "os/ancestors.h"
#include "os/process.h"
#include "os/store.h"
#include "startup/startup.h"

enum { SLOW_MS = 2000 };

static bool has_other_devices(const struct listing *listing, const struct driver *driver)
{
    FOR_EACH (ranked, listing->startup.ranking.devices)
        if (ranked->candidate.driver != driver)
            return true;
    return false;
}

/* Programs open a driver even if it then gives them no device, unless a better build takes its
 * place, or the rules exclude it before it is opened. */
static bool programs_open(struct arena *arena, struct startup *startup, const struct driver *driver)
{
    FOR_EACH (ranked, startup->ranking.hidden)
        if (ranked->candidate.driver == driver && ranked->other_build)
            return false;
    return (driver->facts.status == DRIVER_WORKS || driver->facts.status == DRIVER_NO_PLATFORM) &&
           !startup_keeps_closed(arena, startup, driver, &(struct ranked_device){0});
}

static void report_if_slow(struct arena *arena, struct listing *listing,
                           const struct driver *driver)
{
    if (driver->facts.load_ms < SLOW_MS || !programs_open(arena, &listing->startup, driver))
        return;
    const char *fix = info_for_driver(driver)->when_slow;
    if (!fix)
        fix = "Try another release of the driver.";
    if (has_other_devices(listing, driver))
        fix = text_format(arena, "%s If programs do not need it, %s.", fix,
                          advice_to_hide(arena, &listing->startup, driver));
    add_finding(arena, listing, PROBLEM_SLOW_DRIVER,
                text_format(arena, "Driver %s took %.1f s to start, and programs wait for it.",
                            driver_label(arena, driver), driver->facts.load_ms / 1000.0),
                fix);
}

void check_cache_folder(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    if (!settings_allow_cache(&listing->startup.settings) || !listing->startup.prober.helper ||
        can_keep_cache(arena))
        return;
    string_list folders = os_cache_folders(arena);
    add_finding(arena, listing, PROBLEM_NO_CACHE,
                text_format(arena, "%s, so every program probes every driver as it starts.",
                            folders.count
                                ? text_format(arena, "This user cannot keep a cache in %s",
                                              folders.items[0])
                                : "There is no place for a cache"),
                text_format(arena, "Set %s to a directory that this user owns and can write.",
                            cache_variable));
}

void check_proc(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    if (!os_arguments(arena, 0).count)
        add_finding(
            arena, listing, PROBLEM_NO_PROC,
            "A process cannot read its own command line here, so an [app] section cannot name a script. Some drivers need /proc too.",
            "Mount /proc.");
}

void check_gpu_is_first(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    const struct rules *rules = &listing->startup.settings.rules;
    const struct ranked_device *first = listing->startup.ranking.devices.items, *gpu = NULL;
    FOR_EACH (ranked, listing->startup.ranking.devices)
        if (!gpu && is_gpu(ranked->candidate.kind))
            gpu = ranked;
    if (!gpu || gpu == first || rules_tell_apart(first, gpu))
        return;
    /* The advice appends `gpu` to the user's `prefer` list, so that their selectors still win. If
     * one of those matches both the first device and the GPU, `gpu` must come before it, or the two
     * devices would still tie. */
    const char *list = "gpu";
    if (rules->prefer.selectors.count)
        list = text_format(arena, first->preferred_by ? "gpu, %s" : "%s, gpu",
                           rule_text(arena, &rules->prefer));
    add_finding(
        arena, listing, PROBLEM_GPU_NOT_FIRST,
        text_format(arena, "Programs get %s (%s) before the GPU %s, and no rule says so.",
                    candidate_name(arena, &first->candidate), explain_rank(arena, first, rules),
                    candidate_name(arena, &gpu->candidate)),
        text_format(arena, "To put the GPU first, %s.",
                    advice_to_set_rule(arena, &rules->prefer, "prefer", "CLSHIM_PREFER", list)));
}

void check_slow_drivers(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    driver_order drivers = drivers_in_order(arena, listing);
    FOR_EACH (driver, drivers)
        report_if_slow(arena, listing, *driver);
}
