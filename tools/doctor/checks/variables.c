/* Reports variables that make a driver fail or hide devices, and variables that a driver needs. */
#include "doctor/checks/variables.h"

#include "base/pattern.h"
#include "doctor/advice.h"
#include "doctor/checks.h"
#include "doctor/fixes.h"
#include "doctor/missing_gpus.h"
#include "os/files.h"
#include "os/process.h"

#include <string.h>

/* Every login session has some of these variables, so they are tested only when a device seems to
 * be missing. */
#define COMMON_VARIABLES                                                                           \
    "LANG LANGUAGE LC_* TZ TMP* TEMP XDG_* *DISPLAY USER LOGNAME TERM SHELL PWD GLIBC_TUNABLES"
/* These variables are never unset. Without them a driver would write to other places, or the probe
 * would not resemble a program. */
#define ESSENTIAL_VARIABLES "HOME PATH LD_* CLSHIM_* OCL_ICD_* OPENCL_*"

/* The changes to try on a driver: to the variables that are specific to it, and to the common ones.
 */
struct changes_to_try {
    variable_change_list specific, common; /* each unsets a variable, or shortens its list */
};

/* Adds one change for each entry of a linker's path list, which removes that entry. The entries
 * that lead to the driver or to clshim are kept. */
static void add_entry_removals(struct arena *arena, const struct doctor *doctor,
                               const struct driver *driver, const char *name,
                               variable_change_list *changes)
{
    string_list entries = text_split(arena, variable_after_fixes(arena, doctor, name), ":");
    const char *needed[] = {driver->located, doctor->current->library_path};
    FOR_EACH (dropped, entries) {
        bool is_needed = false;
        for (size_t i = 0; i < COUNT_OF(needed); i++) {
            if (!needed[i])
                continue;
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
                (struct variable_change){name, rest.count ? text_join(arena, rest, ":") : NULL};
    }
}

static struct changes_to_try changes_to_try_on(struct arena *arena, const struct doctor *doctor,
                                               const struct driver *driver)
{
    struct changes_to_try to_try = {{0}, {0}};
    /* Skip RUSTICL_ENABLE: check_remaining_gpus extends it. */
    const struct known_driver *known = known_driver_of(driver, driver->facts.platforms.items);
    const char *enabling_variable = known && !driver_has_fault(driver) ? known->enabled_by : NULL;
    string_list variables = os_environment(arena);
    FOR_EACH (variable, variables) {
        const char *name = text_format(arena, "%.*s", (int)strcspn(*variable, "="), *variable);
        if (!driver_may_read(driver, name) || !variable_after_fixes(arena, doctor, name) ||
            any_pattern_matches(enabling_variable, name) ||
            any_pattern_matches(ESSENTIAL_VARIABLES, name))
            continue;
        variable_change_list *list =
            any_pattern_matches(COMMON_VARIABLES, name) ? &to_try.common : &to_try.specific;
        *LIST_ADD(arena, *list) = (struct variable_change){name, NULL};
    }
    if (driver_may_read(driver, "LD_PRELOAD")) {
        add_entry_removals(arena, doctor, driver, "LD_LIBRARY_PATH", &to_try.common);
        add_entry_removals(arena, doctor, driver, "LD_PRELOAD", &to_try.common);
    }
    return to_try;
}

static size_t count_devices_with(struct arena *arena, struct doctor *doctor,
                                 const struct driver *driver, variable_change_list changes)
{
    struct facts facts = probe_with_changes(arena, doctor, driver, changes);
    return facts_device_count(&facts);
}

static variable_change_list without_variable(struct arena *arena, variable_change_list changes,
                                             const char *name)
{
    variable_change_list rest = {0};
    FOR_EACH (change, changes)
        if (strcmp(change->name, name) != 0)
            *LIST_ADD(arena, rest) = *change;
    return rest;
}

/* Returns the fewest changes that add as many devices as all of them do. Starting with all of them
 * rules them out in one probe, and finds two variables that would each hide the device alone. */
static variable_change_list fewest_helpful_changes(struct arena *arena, struct doctor *doctor,
                                                   const struct driver *driver,
                                                   variable_change_list changes)
{
    size_t most = changes.count ? count_devices_with(arena, doctor, driver, changes) : 0;
    if (most <= facts_device_count(&driver->facts))
        return (variable_change_list){0};
    variable_change_list needed = changes;
    FOR_EACH (change, changes) {
        variable_change_list fewer = without_variable(arena, needed, change->name);
        if (fewer.count && count_devices_with(arena, doctor, driver, fewer) >= most)
            needed = fewer;
    }
    return needed;
}

/* Returns the first change that adds a device on its own, or an empty list. */
static variable_change_list first_helpful_change(struct arena *arena, struct doctor *doctor,
                                                 const struct driver *driver,
                                                 variable_change_list changes)
{
    FOR_EACH (change, changes) {
        variable_change_list one = {change, .count = 1};
        if (count_devices_with(arena, doctor, driver, one) > facts_device_count(&driver->facts))
            return one;
    }
    return (variable_change_list){0};
}

static const char *describe_state(struct arena *arena, const struct driver *driver)
{
    size_t count = facts_device_count(&driver->facts);
    if (driver_has_fault(driver))
        return text_format(arena, "fails (%s)", driver->facts.reason);
    return count ? text_format(arena, "offers only %zu device%s", count, count == 1 ? "" : "s")
                 : "offers no device";
}

static const char *describe_values(struct arena *arena, const struct doctor *doctor,
                                   variable_change_list changes)
{
    enum { MOST_VALUE_BYTES = 200 };
    string_list parts = {0};
    FOR_EACH (change, changes) {
        const char *value = variable_after_fixes(arena, doctor, change->name);
        /* A report masks the start of a private value only if dots follow it. */
        *LIST_ADD(arena, parts) =
            value ? text_format(arena, "with %s=\"%.*s%s\"", change->name, MOST_VALUE_BYTES, value,
                                strlen(value) > MOST_VALUE_BYTES ? "..." : "")
                  : text_format(arena, "without %s", change->name);
    }
    return text_join(arena, parts, " and ");
}

/* Whether the driver fails again with no change. If its failure is intermittent, any variable would
 * seem to be the cause. */
static bool fails_again(struct arena *arena, struct doctor *doctor, const struct driver *driver)
{
    return count_devices_with(arena, doctor, driver, (variable_change_list){0}) <=
           facts_device_count(&driver->facts);
}

static const char *fix_for(struct arena *arena, struct doctor *doctor, variable_change_list changes)
{
    struct fix proposal = {.changes = changes};
    const char *fix = recommend_fix(arena, doctor, proposal);
    if (fix)
        return fix;
    const struct startup *after = try_fix(arena, doctor, proposal);
    if (!after)
        return text_format(arena, "%s Tried for this driver alone: that works.",
                           describe_fix(arena, doctor, proposal));
    const char *loss = describe_loss(arena, doctor->current, after);
    return loss
               ? text_format(
                     arena,
                     "Change that only for the programs that need this driver. Tried: that works, but it %s.",
                     loss)
               : NULL;
}

/* If the driver still offers a device, the user may have hidden the others on purpose, so the
 * finding is only a remark. */
static void report_variables(struct arena *arena, struct doctor *doctor,
                             const struct driver *driver, variable_change_list changes)
{
    const char *message =
        text_format(arena, "Driver %s %s %s.%s", driver_label(arena, driver),
                    describe_state(arena, driver), describe_values(arena, doctor, changes),
                    quote_driver_output(arena, doctor->current, driver));
    bool may_be_intended = facts_device_count(&driver->facts) &&
                           doctor->listing->startup.ranking.devices.count &&
                           !changes.items[0].value;
    const char *fix = fix_for(arena, doctor, changes);
    if (fix && doctor->system.is_job && !driver_has_fault(driver) && !changes.items[0].value)
        fix = text_format(
            arena,
            "If the scheduler set that, leave it, and ask it for the GPUs that you need. Otherwise: %s",
            fix);
    if (!fix)
        return;
    if (may_be_intended)
        add_harmless_finding(arena, doctor->listing, PROBLEM_DRIVER_VARIABLE, message, fix);
    else
        add_finding(arena, doctor->listing, PROBLEM_DRIVER_VARIABLE, message, fix);
    mark_driver_explained(arena, doctor, driver);
}

/* PoCL offers nothing if it cannot make its cache. */
static bool check_writable_cache(struct arena *arena, struct doctor *doctor,
                                 const struct driver *driver)
{
    if (facts_device_count(&driver->facts) || !driver_may_read(driver, cache_variable) ||
        can_keep_cache(arena))
        return false;
    const char *folder = experiments_scratch_folder(arena, doctor);
    if (!folder)
        return false;
    variable_change_list changes = {&(struct variable_change){cache_variable, folder}, .count = 1};
    if (!count_devices_with(arena, doctor, driver, changes) || !fails_again(arena, doctor, driver))
        return false;
    const struct startup *after = try_fix(arena, doctor, (struct fix){.changes = changes});
    if (!after || describe_loss(arena, doctor->current, after))
        return false;
    add_finding(
        arena, doctor->listing, PROBLEM_DRIVER_VARIABLE,
        text_format(arena, "Driver %s %s, because it lacks a cache directory that it can write.%s",
                    driver_label(arena, driver), describe_state(arena, driver),
                    quote_driver_output(arena, doctor->current, driver)),
        text_format(
            arena,
            "Run `export %s=\"$(mktemp -d)\"`, or name a directory that lasts. Tried: that works.",
            cache_variable));
    accept_fix(arena, doctor, after, changes);
    mark_driver_explained(arena, doctor, driver);
    return true;
}

/* A driver with no device is always tried without its own variables, because in some sandboxes the
 * system does not list the GPU that is missing. */
static void check_driver(struct arena *arena, struct doctor *doctor, const struct driver *driver)
{
    bool is_empty = !facts_device_count(&driver->facts);
    bool seems_to_lack_device = driver_has_fault(driver) ||
                                (is_empty && !doctor->current->ranking.devices.count) ||
                                ((is_empty || driver_offers(doctor->current, driver, NULL)) &&
                                 may_lack_gpu(arena, doctor, driver));
    if (!seems_to_lack_device && !is_empty)
        return;
    if (check_writable_cache(arena, doctor, driver))
        return;
    struct changes_to_try to_try = changes_to_try_on(arena, doctor, driver);
    const struct variable_change *worth_trying = &info_for_driver(driver)->worth_trying;
    if (worth_trying->name && !variable_after_fixes(arena, doctor, worth_trying->name))
        *LIST_ADD(arena, to_try.common) = *worth_trying;
    variable_change_list changes = fewest_helpful_changes(arena, doctor, driver, to_try.specific);
    if (!changes.count)
        changes = first_helpful_change(arena, doctor, driver, to_try.specific);
    if (!changes.count && seems_to_lack_device)
        changes = first_helpful_change(arena, doctor, driver, to_try.common);
    if (changes.count && fails_again(arena, doctor, driver))
        report_variables(arena, doctor, driver, changes);
}

void check_variables(struct arena *arena, struct doctor *doctor)
{
    driver_list drivers = doctor->current->drivers;
    FOR_EACH (listed, drivers) {
        const struct driver *driver = find_same_driver(doctor->current->drivers, listed);
        if (driver && driver_was_asked(driver) && doctor->time_left_ms)
            check_driver(arena, doctor, driver);
    }
}

variable_change_list variables_hiding_devices(struct arena *arena, struct doctor *doctor,
                                              const struct driver *driver)
{
    return fewest_helpful_changes(arena, doctor, driver,
                                  changes_to_try_on(arena, doctor, driver).specific);
}

const char *note_on_untried_variables(struct arena *arena, const struct doctor *doctor,
                                      const struct driver *driver)
{
    variable_change_list to_try = doctor->time_left_ms
                                      ? (variable_change_list){0}
                                      : changes_to_try_on(arena, doctor, driver).specific;
    return to_try.count
               ? text_format(arena, " It ran %s, and could not be tried with other values.",
                             describe_values(arena, doctor, to_try))
               : "";
}
