#include "startup/startup.h"

#include "discovery/discover.h"
#include "os/child.h"
#include "os/library.h"
#include "os/process.h"
#include "os/system.h"
#include "policy/builds.h"
#include "policy/explain.h"
#include "policy/identity.h"
#include "policy/savings.h"
#include "settings/configure.h"
#include "startup/logging.h"
#include "startup/opening.h"
#include "startup/probing.h"

void startup_configure(struct arena *arena, struct startup *startup, enum env_action action)
{
    const char *library_path = os_own_path(arena);
    *startup = (struct startup){configure_with(arena, this_program(arena), library_path, action),
                                .library_path = library_path};
    /* Log the settings before any driver runs, since a driver may never return. The list of
     * problems is then cleared, so that only discovery's are logged later. */
    log_settings(arena, &startup->settings);
    startup->settings.problems = (problem_list){0};
}

static adapter_list load_adapters(struct arena *arena, struct startup *startup)
{
    const struct settings *settings = &startup->settings;
    if (!startup->has_adapters)
        startup->adapters = os_adapters(arena, rules_read(&settings->rules, READS_PRODUCTS) ||
                                                   settings->log.level >= LOG_INFO);
    startup->has_adapters = true;
    return startup->adapters;
}

bool startup_keeps_closed(struct arena *arena, struct startup *startup, const struct driver *driver,
                          struct ranked_device *why)
{
    const struct rules *rules = &startup->settings.rules;
    if (!rules_may_hide(rules) || !driver_has_trait(driver, NULL, TRAIT_MAKERS_GPUS))
        return false;
    /* DXGI's list cannot be used here, because it lacks compute-only cards. */
    adapter_list all_gpus = os_is_windows ? (adapter_list){0} : load_adapters(arena, startup);
    return rules_hide_all_it_offers(rules, driver, all_gpus, why);
}

static bool exclude_by_gpus(struct arena *arena, struct startup *startup, struct driver *driver)
{
    const struct rules *rules = &startup->settings.rules;
    struct ranked_device why;
    if (!startup_keeps_closed(arena, startup, driver, &why))
        return false;
    driver->facts =
        facts_of(DRIVER_EXCLUDED, text_format(arena, "any GPU that it could offer is %s",
                                              explain_rank(arena, &why, rules)));
    return true;
}

static enum driver_state first_state(struct arena *arena, struct startup *startup,
                                     struct driver *driver)
{
    const struct rules *rules = &startup->settings.rules;
    struct ranked_device why;
    if (rules_exclude(rules, (struct candidate){.driver = driver}, &why))
        driver->facts = facts_of(DRIVER_EXCLUDED, explain_rank(arena, &why, rules));
    else if (startup->user == FOR_PROGRAM && driver->facts.status == DRIVER_UNASKED)
        exclude_by_gpus(arena, startup, driver);
    /* A bare name is still tried if it has the wrong architecture, because the program's RPATH may
     * lead to a suitable build. */
    const char *name = driver->registrations.items[0].library;
    bool may_open =
        driver->facts.status == DRIVER_UNASKED ||
        (driver->facts.status == DRIVER_WRONG_ARCHITECTURE && text_file_name(name) == name);
    return may_open ? TO_OPEN : LEFT_OUT;
}

void startup_add_drivers(struct arena *arena, struct startup *startup, driver_list found)
{
    /* Drivers that are probably preferred are opened first, because some drivers load only if they
     * come before others. */
    ranked_list order = rank_unopened(arena, &found, &startup->settings.rules);
    FOR_EACH (ranked, order) {
        struct driver driver = *ranked->candidate.driver;
        enum driver_state state = first_state(arena, startup, &driver);
        *LIST_ADD(arena, startup->drivers) = driver;
        LIST_ADD(arena, startup->slots)->state = state;
    }
    FOR_EACH (driver, startup->drivers)
        slot_of(startup, driver)->driver = driver;
}

void startup_find_drivers(struct arena *arena, struct startup *startup)
{
    struct settings *settings = &startup->settings;
    driver_list found = discover(arena, settings, (string_list){0});
    driver_list named = discover_unregistered(arena, settings, &found, true);
    FOR_EACH (driver, named)
        *LIST_ADD(arena, found) = *driver;
    startup_add_drivers(arena, startup, found);
    startup->may_add_drivers = true;
}

void startup_request_probes(struct arena *arena, struct startup *startup)
{
    FOR_EACH (slot, startup->slots)
        if (startup->prober.helper && slot->state == TO_OPEN &&
            slot->driver->facts.status == DRIVER_UNASKED)
            probing_request(arena, startup, slot);
}

void startup_protect(struct arena *arena, struct startup *startup, enum privilege most)
{
    const struct settings *settings = &startup->settings;
    if (settings->privilege > most)
        startup->why_unprotected = "the process is privileged";
    else if (!settings->probe)
        startup->why_unprotected = "probe is off";
    else if (os_has_own_sandbox(arena))
        startup->why_unprotected = "the process has a seccomp filter, which may forbid a child";
    else
        probing_set_up(arena, startup);
    if (startup->why_unprotected) {
        log_line(arena, &settings->log, LOG_INFO, "drivers are opened without a probe: %s",
                 startup->why_unprotected);
        return;
    }
    if (!os_loader_is_global())
        *LIST_ADD(arena, startup->prober.options) = OPTION_LOCAL_LOADER;
    startup->prober.environment = ENVIRONMENT_AS_LINKED;
    probing_open_cache(arena, startup);
    startup_request_probes(arena, startup);
}

static bool has_gpu(const driver_list *drivers)
{
    FOR_EACH (driver, *drivers)
        FOR_EACH (platform, driver->facts.platforms)
            if (any_is_gpu(platform->devices))
                return true;
    return false;
}

/* Whether ranking needs the system's list of GPUs. The list is read only on demand, because DXGI is
 * slow to load and a server has many devices in sysfs. */
static bool needs_adapters(const struct startup *startup)
{
    const struct rules *rules = &startup->settings.rules;
    if (!os_is_windows)
        return has_gpu(&startup->drivers);
    return rules_read(rules, READS_DXGI) || rules->gpu_preference ||
           adapters_register_two_builds(&startup->drivers) ||
           (driver_to_list_later(&startup->drivers) && has_gpu(&startup->drivers));
}

/* Returns the makers whose own driver is present, as bits indexed by enum vendor. A driver counts
 * even with no platform, since a mask variable may have hidden all of its GPUs. */
static unsigned makers_with_own_driver(const driver_list *drivers)
{
    unsigned makers = 0;
    FOR_EACH (driver, *drivers) {
        if (driver->facts.status == DRIVER_NO_PLATFORM &&
            driver_has_trait(driver, NULL, TRAIT_MAKERS_GPUS))
            makers |= 1U << known_driver_of(driver, NULL)->vendor;
        FOR_EACH (platform, driver->facts.platforms)
            if (!platform->devices.count || any_is_gpu(platform->devices))
                makers |= 1U << classify_vendor(driver, platform, NULL);
    }
    return makers;
}

/* Returns the makers whose driver stays closed because the rules hide its GPUs. A driver that a
 * rule excludes by name does not count, since the user may want another driver for those GPUs. */
static unsigned makers_kept_closed(struct arena *arena, struct startup *startup)
{
    unsigned makers = 0;
    struct ranked_device why;
    FOR_EACH (driver, startup->drivers)
        if (startup_keeps_closed(arena, startup, driver, &why) &&
            !rules_exclude(&startup->settings.rules, (struct candidate){.driver = driver}, &why))
            makers |= 1U << known_driver_of(driver, NULL)->vendor;
    return makers;
}

void startup_rank(struct arena *arena, struct startup *startup)
{
    struct rules *rules = &startup->settings.rules;
    rules->masks_obeyed = rules->masks_set & makers_with_own_driver(&startup->drivers);
    if (needs_adapters(startup))
        load_adapters(arena, startup);
    struct driver *threaded = driver_to_list_later(&startup->drivers);
    unsigned closed_makers = threaded ? makers_kept_closed(arena, startup) : 0;
    FOR_EACH (driver, startup->drivers)
        driver->lists_later = driver == threaded;
    startup->candidates = identify(arena, &startup->drivers, startup->adapters);
    startup->ranking = rank(arena, startup->candidates, rules);
    if (threaded &&
        !can_list_later(threaded, &startup->ranking, startup->adapters, closed_makers, rules)) {
        threaded->lists_later = false;
        startup->ranking = rank(arena, startup->candidates, rules);
    }
}

static struct driver_slot *first_in(const struct startup *startup, enum driver_state state)
{
    FOR_EACH (slot, startup->slots)
        if (slot->state == state)
            return slot;
    return NULL;
}

/* Skips a driver that may be listed later, since the ranking decides that. */
static struct driver_slot *next_to_list(const struct startup *startup)
{
    FOR_EACH (slot, startup->slots)
        if (slot->state == TO_LIST && !is_listed_last(slot->driver, &startup->drivers))
            return slot;
    return NULL;
}

/* Excludes a driver that a program would leave closed. A tool has queried such drivers in order to
 * show their hidden devices, but must not show a remaining platform of theirs, such as an empty
 * one. Returns true if the ranking is now out of date. */
static bool exclude_as_programs_do(struct arena *arena, struct startup *startup)
{
    FOR_EACH (ranked, startup->ranking.platforms) {
        struct driver_slot *slot = slot_of(startup, ranked->driver);
        if (exclude_by_gpus(arena, startup, slot->driver)) {
            slot->state = LEFT_OUT;
            return true;
        }
    }
    return false;
}

/* A driver that lists later counts as having a device, because listing it to find out would start
 * its threads. The exception is rusticl without RUSTICL_ENABLE, which is safe to list: in Mesa 22.3
 * it then has no device and so no threads, and a later Mesa has already started its threads in
 * clGetPlatformIDs. */
static bool counts_as_having_a_device(struct arena *arena, const struct ranked_platform *ranked)
{
    if (ranked->devices.count)
        return true;
    if (!ranked->driver->lists_later)
        return false;
    const char *variable = known_driver_of(ranked->driver, ranked->platform)->enabled_by;
    return !variable || os_variable(arena, variable);
}

/* A driver that was adopted because a rule names it does not count. Otherwise preferring one
 * unregistered driver would keep the others from being tried. */
static bool has_registered_device(struct arena *arena, const struct startup *startup)
{
    FOR_EACH (ranked, startup->ranking.platforms)
        if (!driver_is_adopted(ranked->driver) && counts_as_having_a_device(arena, ranked))
            return true;
    return false;
}

/* Adds unregistered drivers for a program that would get no device from the registered ones.
 * Returns false if none is installed. */
static bool try_unregistered_drivers(struct arena *arena, struct startup *startup)
{
    driver_list found = discover_unregistered(arena, &startup->settings, &startup->drivers, false);
    if (!found.count)
        return false;
    struct driver_slot *unlisted = first_in(startup, TO_LIST);
    if (unlisted && !driver_is_adopted(unlisted->driver)) {
        /* This is rusticl without RUSTICL_ENABLE. A later Mesa may enable a GPU by default. */
        opening_list(arena, startup, unlisted);
        return true;
    }
    startup->may_add_drivers = false;
    startup_add_drivers(arena, startup, found);
    startup_request_probes(arena, startup);
    return true;
}

/* Ranks the drivers, and takes any further step that the result calls for. Returns false if the
 * ranking is final. */
static bool rank_and_review(struct arena *arena, struct startup *startup)
{
    startup_rank(arena, startup);
    struct driver_slot *unlisted = first_in(startup, TO_LIST);
    if (unlisted && (!unlisted->driver->lists_later || startup->user == FOR_TOOL)) {
        opening_list(arena, startup, unlisted);
        return true;
    }
    if (startup->user == FOR_TOOL && exclude_as_programs_do(arena, startup))
        return true;
    return startup->may_add_drivers && !has_registered_device(arena, startup) &&
           try_unregistered_drivers(arena, startup);
}

bool startup_step(struct arena *arena, struct startup *startup)
{
    if (probing_step(arena, startup))
        return true;
    if (startup->opening) {
        opening_finish(arena, startup);
        return true;
    }
    struct driver_slot *slot = first_in(startup, TO_OPEN);
    if (slot) {
        opening_begin(arena, startup, slot);
        return true;
    }
    slot = next_to_list(startup);
    if (slot) {
        opening_list(arena, startup, slot);
        return true;
    }
    if (rank_and_review(arena, startup))
        return true;
    probing_end(startup);
    return false;
}
