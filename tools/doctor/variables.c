/* Variables that make a driver fail or keep devices back, and those that it lacks. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/missing.h"
#include "doctor/remedies.h"
#include "os/files.h"
#include "os/process.h"

#include <string.h>

/* Every session has some of these, so they are suspected only when something is amiss. */
#define EVERYDAY                                                                                   \
    "LANG LANGUAGE LC_* TZ TMP* TEMP XDG_* *DISPLAY USER LOGNAME TERM SHELL PWD GLIBC_TUNABLES"
/* Without these a driver would write elsewhere, or nothing would be as in a program. */
#define INDISPENSABLE "HOME PATH LD_* CLSHIM_* OCL_ICD_* OPENCL_*"

struct suspects {
    change_list own, everyday; /* each unsets a variable, or shortens it */
};

/* The linker's lists are tried without one entry at a time. */
static void add_shortenings(struct arena *arena, const struct lab *lab, const struct driver *driver,
                            const char *name, change_list *changes)
{
    string_list entries = text_split(arena, lab_variable(arena, lab, name), ":");
    const char *needed[] = {driver->located, lab->now->library_path};
    FOR_EACH (dropped, entries) {
        bool is_needed = false;
        for (size_t i = 0; i < COUNT_OF(needed); i++) {
            uint64_t identity = os_file_info(arena, *dropped).identity;
            is_needed |=
                identity == os_file_info(arena, needed[i]).identity ||
                identity == os_file_info(arena, path_beside(arena, needed[i], ".")).identity;
        }
        string_list rest = {0};
        FOR_EACH (entry, entries)
            if (strcmp(*entry, *dropped) != 0)
                *LIST_ADD(arena, rest) = *entry;
        if (!is_needed)
            *LIST_ADD(arena, *changes) =
                (struct change){name, rest.count ? text_join(arena, rest, ":") : NULL};
    }
}

static struct suspects suspects_for(struct arena *arena, const struct lab *lab,
                                    const struct driver *driver)
{
    struct suspects suspects = {{0}, {0}};
    /* Skip RUSTICL_ENABLE: check_gpus extends it. */
    const char *enabler = driver_has_fault(driver) ? NULL : help_of(driver)->enabled_by;
    string_list variables = os_environment(arena);
    FOR_EACH (variable, variables) {
        const char *name = text_format(arena, "%.*s", (int)strcspn(*variable, "="), *variable);
        if (!driver_may_heed(driver, name) || !lab_variable(arena, lab, name) ||
            is_among(arena, name, enabler) || is_among(arena, name, INDISPENSABLE))
            continue;
        change_list *list = is_among(arena, name, EVERYDAY) ? &suspects.everyday : &suspects.own;
        *LIST_ADD(arena, *list) = (struct change){name, NULL};
    }
    if (driver_may_heed(driver, "LD_PRELOAD")) {
        add_shortenings(arena, lab, driver, "LD_LIBRARY_PATH", &suspects.everyday);
        add_shortenings(arena, lab, driver, "LD_PRELOAD", &suspects.everyday);
    }
    return suspects;
}

static size_t devices_with(struct arena *arena, struct lab *lab, const struct driver *driver,
                           change_list changes)
{
    struct facts facts = lab_probe(arena, lab, driver, changes);
    return facts_device_count(&facts);
}

static change_list without(struct arena *arena, change_list changes, const char *name)
{
    change_list rest = {0};
    FOR_EACH (change, changes)
        if (strcmp(change->name, name) != 0)
            *LIST_ADD(arena, rest) = *change;
    return rest;
}

/* One probe clears them all, and finds two that would each do the harm alone. */
static change_list fewest_of(struct arena *arena, struct lab *lab, const struct driver *driver,
                             change_list changes)
{
    size_t most = changes.count ? devices_with(arena, lab, driver, changes) : 0;
    if (most <= facts_device_count(&driver->facts))
        return (change_list){0};
    change_list needed = changes;
    FOR_EACH (change, changes) {
        change_list fewer = without(arena, needed, change->name);
        if (fewer.count && devices_with(arena, lab, driver, fewer) >= most)
            needed = fewer;
    }
    return needed;
}

static change_list one_of(struct arena *arena, struct lab *lab, const struct driver *driver,
                          change_list changes)
{
    FOR_EACH (change, changes) {
        change_list one = {change, .count = 1};
        if (devices_with(arena, lab, driver, one) > facts_device_count(&driver->facts))
            return one;
    }
    return (change_list){0};
}

static const char *state_of(struct arena *arena, const struct driver *driver)
{
    size_t count = facts_device_count(&driver->facts);
    if (driver_has_fault(driver))
        return text_format(arena, "fails (%s)", driver->facts.reason);
    return count ? text_format(arena, "offers only %zu device%s", count, count == 1 ? "" : "s")
                 : "offers no device";
}

static const char *circumstances(struct arena *arena, const struct lab *lab, change_list changes)
{
    string_list parts = {0};
    FOR_EACH (change, changes) {
        const char *value = lab_variable(arena, lab, change->name);
        *LIST_ADD(arena, parts) =
            value ? text_format(arena, "with %s=\"%.200s\"", change->name, value)
                  : text_format(arena, "without %s", change->name);
    }
    return text_join(arena, parts, " and ");
}

/* A driver that works at the next try, whatever the variables, would put the blame on any one. */
static bool fails_again(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    return devices_with(arena, lab, driver, (change_list){0}) <= facts_device_count(&driver->facts);
}

static const char *fix_for(struct arena *arena, struct lab *lab, change_list cure)
{
    struct remedy remedy = {.changes = cure};
    const char *fix = prescribe(arena, lab, remedy);
    if (fix)
        return fix;
    const struct startup *after = lab_try(arena, lab, remedy);
    if (!after)
        return text_format(arena, "%s Tried for this driver alone: that works.",
                           remedy_text(arena, lab, remedy));
    const char *harm = harm_of(arena, lab->now, after);
    return harm
               ? text_format(
                     arena,
                     "Change that only for the programs that need this driver. Tried: that works, but it %s.",
                     harm)
               : NULL;
}

/* To keep some of the GPUs back is what such variables are for, so that is only remarked on. */
static void report(struct arena *arena, struct lab *lab, const struct driver *driver,
                   change_list cure)
{
    const char *message = text_format(arena, "Driver %s %s %s.%s", driver_label(arena, driver),
                                      state_of(arena, driver), circumstances(arena, lab, cure),
                                      quote_driver(arena, lab->now, driver));
    bool may_be_meant = facts_device_count(&driver->facts) &&
                        lab->listing->startup.ranking.devices.count && !cure.items[0].value;
    const char *fix = fix_for(arena, lab, cure);
    if (fix && lab->system.is_job && !driver_has_fault(driver) && !cure.items[0].value)
        fix = text_format(
            arena,
            "If the scheduler set that, leave it, and ask it for the GPUs that you need. Else: %s",
            fix);
    if (!fix)
        return;
    problem_add(arena, may_be_meant ? &lab->listing->remarks : &lab->listing->problems,
                PROBLEM_DRIVER_VARIABLE, message, fix);
    lab_note_explained(arena, lab, driver);
}

/* PoCL offers nothing if it cannot make its cache. */
static bool check_writable_cache(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    if (facts_device_count(&driver->facts) || !driver_may_heed(driver, cache_variable) ||
        can_keep_cache(arena))
        return false;
    const char *folder = lab_scratch_folder(arena, lab);
    if (!folder)
        return false;
    change_list cure = {&(struct change){cache_variable, folder}, .count = 1};
    const struct startup *after =
        devices_with(arena, lab, driver, cure) && fails_again(arena, lab, driver)
            ? lab_try(arena, lab, (struct remedy){.changes = cure})
            : NULL;

    if (!after || harm_of(arena, lab->now, after))
        return false;
    problem_add(
        arena, &lab->listing->problems, PROBLEM_DRIVER_VARIABLE,
        text_format(arena, "Driver %s %s, for want of a cache directory that it can write.%s",
                    driver_label(arena, driver), state_of(arena, driver),
                    quote_driver(arena, lab->now, driver)),
        text_format(
            arena,
            "Run `export %s=\"$(mktemp -d)\"`, or name a directory that lasts. Tried: that works.",
            cache_variable));
    lab_accept(arena, lab, after, cure);
    lab_note_explained(arena, lab, driver);
    return true;
}

/* The system need not know of a GPU, as in some sandboxes. So a driver with no device is always
 * tried without its own variables. */
static void check_driver(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    bool is_empty = !facts_device_count(&driver->facts);
    bool is_amiss =
        driver_has_fault(driver) || (is_empty && !lab->now->ranking.devices.count) ||
        ((is_empty || driver_offers(lab->now, driver, NULL)) && may_lack_gpu(arena, lab, driver));
    if (!is_amiss && !is_empty)
        return;
    if (check_writable_cache(arena, lab, driver))
        return;
    struct suspects suspects = suspects_for(arena, lab, driver);
    const struct change *worth_trying = &help_of(driver)->worth_trying;
    if (worth_trying->name && !lab_variable(arena, lab, worth_trying->name))
        *LIST_ADD(arena, suspects.everyday) = *worth_trying;
    change_list cure = fewest_of(arena, lab, driver, suspects.own);
    if (!cure.count)
        cure = one_of(arena, lab, driver, suspects.own);
    if (!cure.count && is_amiss)
        cure = one_of(arena, lab, driver, suspects.everyday);
    if (cure.count && fails_again(arena, lab, driver))
        report(arena, lab, driver, cure);
}

void check_variables(struct arena *arena, struct lab *lab)
{
    driver_list drivers = lab->now->drivers;
    FOR_EACH (listed, drivers) {
        const struct driver *driver = same_file_in(lab->now->drivers, listed);
        if (driver && driver_was_asked(driver) && lab->left_ms)
            check_driver(arena, lab, driver);
    }
}

change_list variables_in_the_way(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    return fewest_of(arena, lab, driver, suspects_for(arena, lab, driver).own);
}

const char *untried_variables(struct arena *arena, const struct lab *lab,
                              const struct driver *driver)
{
    change_list suspects = lab->left_ms ? (change_list){0} : suspects_for(arena, lab, driver).own;
    return suspects.count ? text_format(arena, " It ran %s, and could not be tried otherwise.",
                                        circumstances(arena, lab, suspects))
                          : "";
}
