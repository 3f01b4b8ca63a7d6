/* Reports drivers that crash now, though the cache says that they passed their probe. */
#include "doctor/checks.h"

void check_cache(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    const struct startup *startup = &listing->startup;
    if (!startup->prober.helper || !settings_allow_cache(&startup->settings))
        return;
    const struct cache *cache =
        cache_open(arena, &startup->settings, startup->library_path, CACHE_READ_ONLY);
    FOR_EACH (driver, startup->drivers)
        if (cache && driver->facts.status == DRIVER_CRASHED && cache_has_pass(arena, cache, driver))
            add_finding(
                arena, listing, PROBLEM_STALE_CACHE,
                text_format(
                    arena,
                    "Driver %s passed its last probe, so the next program that opens it crashes.",
                    driver_label(arena, driver)),
                "Run `clshim-list`, which probes it again.");
}
