#include "startup/startup.h"

#include "discovery/discover.h"
#include "os/library.h"
#include "os/system.h"
#include "policy/builds.h"
#include "policy/explain.h"
#include "policy/identity.h"
#include "settings/configure.h"
#include "startup/logging.h"
#include "startup/opening.h"
#include "startup/probing.h"

#include <string.h>

void startup_configure(struct arena *arena, struct startup *startup)
{
    const char *library_path = os_own_path(arena);
    *startup = (struct startup){configure(arena, this_program(arena), library_path),
                                .library_path = library_path};
    /* Before any driver runs, since one may not return. Discovery can then add to the list. */
    log_settings(arena, &startup->settings);
    startup->settings.problems = (problem_list){0};
}

void startup_add_drivers(struct arena *arena, struct startup *startup, driver_list found)
{
    const struct rules *rules = &startup->settings.rules;
    FOR_EACH (driver, found) {
        struct ranked_device why;
        if (rules_exclude(rules, (struct candidate){.driver = driver}, &why))
            driver->facts = facts_of(DRIVER_EXCLUDED, explain_rank(arena, &why, rules));
        /* The program's RPATH may lead a bare name to a build that does fit. */
        const char *name = driver->registrations.items[0].library;
        bool may_open =
            driver->facts.status == DRIVER_UNASKED ||
            (driver->facts.status == DRIVER_WRONG_ARCHITECTURE && text_file_name(name) == name);
        *LIST_ADD(arena, startup->drivers) = *driver;
        LIST_ADD(arena, startup->slots)->state = may_open ? TO_OPEN_FIRST : LEFT_OUT;
    }
    FOR_EACH (driver, startup->drivers)
        slot_of(startup, driver)->driver = driver;
}

void startup_find_drivers(struct arena *arena, struct startup *startup)
{
    struct settings *settings = &startup->settings;
    startup_add_drivers(arena, startup, discover(arena, settings, (string_list){0}));
    startup_add_drivers(arena, startup,
                        discover_unregistered(arena, settings, &startup->drivers, true));
    startup->may_add_drivers = true;
}

/* A library that we could not locate most likely is not there, and cannot be cached, so a program
 * would pay for its probe at every start. The linker's $LIB and $ORIGIN are another matter. */
static void probe_new_drivers(struct arena *arena, struct startup *startup)
{
    FOR_EACH (slot, startup->slots) {
        const struct driver *driver = slot->driver;
        if (startup->prober.helper && slot->state == TO_OPEN_FIRST &&
            driver->facts.status == DRIVER_UNASKED &&
            (driver->located || strchr(driver->real_path, '$')))
            probing_begin(arena, startup, slot, false);
    }
}

void startup_protect(struct arena *arena, struct startup *startup, enum privilege most)
{
    const struct settings *settings = &startup->settings;
    if (settings->privilege > most)
        startup->why_unprotected = "the process is privileged";
    else if (!settings->probe)
        startup->why_unprotected = "probe is off";
    else
        probing_set_up(arena, startup, true);
    if (startup->why_unprotected)
        log_line(arena, &settings->log, LOG_INFO, "drivers are opened without a probe: %s",
                 startup->why_unprotected);
    else if (!os_loader_is_global())
        *LIST_ADD(arena, startup->prober.options) = OPTION_LOCAL_LOADER;
    probe_new_drivers(arena, startup);
}

/* DXGI is slow to load, and sysfs is long on a server. */
static bool needs_adapters(const struct startup *startup)
{
    const struct rules *rules = &startup->settings.rules;
    if (os_is_windows)
        return rules_have(rules, TERM_ID) || rules_have(rules, TERM_LUID) ||
               rules_have(rules, TERM_ADAPTER) || rules_have(rules, TERM_SYSTEM) ||
               rules->gpu_preference || adapters_register_two_builds(&startup->drivers);
    bool may_have_gpu = false;
    FOR_EACH (slot, startup->slots)
        FOR_EACH (platform, slot->driver->facts.platforms) {
            may_have_gpu |= slot->state == TO_LIST;
            FOR_EACH (device, platform->devices)
                may_have_gpu |= (device->type & TYPE_GPU) != 0;
        }
    return may_have_gpu;
}

void startup_rank(struct arena *arena, struct startup *startup)
{
    const struct settings *settings = &startup->settings;
    if (!startup->has_adapters && needs_adapters(startup)) {
        startup->adapters = os_adapters(arena, rules_have(&settings->rules, TERM_NAME) ||
                                                   settings->log.level >= LOG_INFO);
        startup->has_adapters = true;
    }
    startup->candidates = identify(arena, &startup->drivers, startup->adapters);
    startup->ranking = rank(arena, startup->candidates, &settings->rules);
}

/* As far as their names allow, the preferred one. */
static struct driver_slot *best_in(struct arena *arena, const struct startup *startup,
                                   enum driver_state state)
{
    ranked_list order = rank_unopened(arena, &startup->drivers, &startup->settings.rules);
    FOR_EACH (ranked, order)
        if (slot_of(startup, ranked->candidate.driver)->state == state)
            return slot_of(startup, ranked->candidate.driver);
    return NULL;
}

/* Best first, because some drivers load only ahead of others. */
static struct driver_slot *best_visible_unopened(const struct startup *startup)
{
    FOR_EACH (ranked, startup->ranking.platforms) {
        struct driver_slot *slot = slot_of(startup, ranked->driver);
        if (slot->state == TO_OPEN_IF_SHOWN || slot->state == TO_OPEN_LAST)
            return slot;
    }
    return NULL;
}

static bool open_next(struct arena *arena, struct startup *startup)
{
    struct driver_slot *slot = best_in(arena, startup, TO_OPEN_FIRST);
    if (!slot && !startup->candidates.count)
        startup_rank(arena, startup);
    slot = slot ? slot : best_visible_unopened(startup);
    slot = slot ? slot : best_in(arena, startup, TO_OPEN_LAST);
    if (slot)
        opening_begin(arena, startup, slot);
    return slot != NULL;
}

/* A lone platform that no rule can hide needs no rank, so its devices can wait for the program. */
static bool ranking_needs_devices(const struct startup *startup)
{
    size_t platforms = 0;
    FOR_EACH (driver, startup->drivers)
        platforms += driver->facts.platforms.count;
    return platforms > 1 || rules_may_hide(&startup->settings.rules);
}

static bool list_next(struct arena *arena, struct startup *startup)
{
    FOR_EACH (slot, startup->slots)
        if (slot->state == TO_LIST) {
            opening_list(arena, startup, slot, rules_need_memory(&startup->settings.rules));
            return true;
        }
    return false;
}

/* For a program that would get no device: the cache may have hidden a driver wrongly, or an
 * unregistered one may do. False if nothing is left to try. */
static bool try_harder(struct arena *arena, struct startup *startup)
{
    bool reprobes = false;
    FOR_EACH (slot, startup->slots)
        if (slot->state == TO_OPEN_IF_SHOWN && slot->entry && slot->entry->from_cache) {
            slot->state = TO_PROBE;
            reprobes = true;
        }
    if (reprobes || !startup->may_add_drivers)
        return reprobes;
    driver_list found = discover_unregistered(arena, &startup->settings, &startup->drivers, false);
    if (found.count && list_next(arena, startup))
        return true; /* a lone platform may have devices after all */
    startup->may_add_drivers = false;
    startup_add_drivers(arena, startup, found);
    startup->candidates = (candidate_list){0}; /* the drivers have moved */
    probe_new_drivers(arena, startup);
    return true;
}

bool startup_step(struct arena *arena, struct startup *startup)
{
    if (probing_step(arena, startup))
        return true;
    if (startup->opening) {
        opening_finish(arena, startup);
        return true;
    }
    if (open_next(arena, startup) || (ranking_needs_devices(startup) && list_next(arena, startup)))
        return true;
    /* What the drivers have said here can make another one visible. */
    startup_rank(arena, startup);
    if (best_visible_unopened(startup) ||
        (!startup->ranking.devices.count && try_harder(arena, startup)))
        return true;
    probing_stop(startup);
    return false;
}
