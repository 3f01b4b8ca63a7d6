#include "doctor/experiments.h"

#include "base/pattern.h"
#include "common/progress.h"
#include "common/tool_startup.h"
#include "discovery/discover.h"
#include "os/system.h"
#include "startup/startup.h"

#include <string.h>

/* All experiments together may take twice the probe's timeout, up to TOTAL_LIMIT_MS. One experiment
 * on a driver that hung may take HUNG_DRIVER_LIMIT_MS. */
enum { TOTAL_LIMIT_MS = 60000, HUNG_DRIVER_LIMIT_MS = 10000 };

static installed_list find_installed_drivers(struct arena *arena)
{
    installed_list found = {0};
    for (const struct known_driver *known = known_drivers; known->name; known++) {
        const char *path = find_installed_driver(arena, known);
        if (path)
            *LIST_ADD(arena, found) = (struct installed_driver){known, path};
    }
    return found;
}

struct doctor experiments_begin(struct arena *arena, struct listing *listing)
{
    const struct prober *prober = &listing->startup.prober;
    uint64_t allowed_ms = prober->helper ? 2 * (uint64_t)prober->timeout_ms : 0;
    return (struct doctor){listing,
                           os_describe_system(arena),
                           find_installed_drivers(arena),
                           .is_full_run = true,
                           .current = &listing->startup,
                           .time_left_ms =
                               allowed_ms < TOTAL_LIMIT_MS ? allowed_ms : TOTAL_LIMIT_MS};
}

void experiments_end(struct doctor *doctor)
{
    if (doctor->scratch_folder)
        os_remove_scratch_folder(doctor->scratch_folder);
}

const char *experiments_scratch_folder(struct arena *arena, struct doctor *doctor)
{
    if (!doctor->scratch_folder)
        doctor->scratch_folder = os_make_scratch_folder(arena);
    return doctor->scratch_folder;
}

const char *process_variable(struct arena *arena, const char *name)
{
    const char *start = text_format(arena, "%s=", name);
    string_list variables = os_environment(arena);
    FOR_EACH (variable, variables)
        if (os_is_windows ? nocase_starts_with(*variable, start)
                          : strncmp(*variable, start, strlen(start)) == 0)
            return text_copy(arena, *variable + strlen(start));
    return NULL;
}

const char *variable_after_fixes(struct arena *arena, const struct doctor *doctor, const char *name)
{
    const char *value = process_variable(arena, name);
    FOR_EACH (change, doctor->changes)
        if (strcmp(change->name, name) == 0)
            value = change->value;
    return value;
}

bool driver_may_read(const struct driver *driver, const char *variable)
{
    for (const char *const *start = os_unseen_variables; *start; start++)
        if (nocase_starts_with(variable, *start))
            return true;
    return list_has(driver->facts.variables, variable);
}

/* Changes this process's variables, which a probe inherits. Adds the changes that would restore
 * them to undo. */
static void apply_changes(struct arena *arena, variable_change_list changes,
                          variable_change_list *undo)
{
    FOR_EACH (change, changes) {
        const char *old = process_variable(arena, change->name);
        *LIST_ADD(arena, *undo) = (struct variable_change){change->name, old};
        os_change_variable(arena, *change);
    }
}

static struct facts run_probe(struct arena *arena, struct doctor *doctor,
                              const struct driver *driver, variable_change_list changes)
{
    struct prober prober = doctor->listing->startup.prober;
    uint64_t limit_ms = driver->facts.status == DRIVER_HUNG ? HUNG_DRIVER_LIMIT_MS : TOTAL_LIMIT_MS;
    limit_ms = doctor->time_left_ms < limit_ms ? doctor->time_left_ms : limit_ms;
    bool cut_short = limit_ms < prober.timeout_ms;
    if (cut_short)
        prober.timeout_ms = (uint32_t)limit_ms;

    variable_change_list undo = {0};
    apply_changes(arena, doctor->changes, &undo);
    apply_changes(arena, changes, &undo);
    const char *library = driver_probe_name(arena, driver);
    struct probe probe =
        probe_run(arena, &prober, NULL, (string_list){&library, .count = 1}, NULL, NULL);
    while (undo.count)
        os_change_variable(arena, undo.items[--undo.count]);

    doctor->time_left_ms -=
        probe.running_ms < doctor->time_left_ms ? probe.running_ms : doctor->time_left_ms;
    return cut_short && probe.outcome == PROBE_HUNG ? facts_of(DRIVER_UNASKED, "")
                                                    : probe_facts(arena, &prober, &probe);
}

struct facts probe_with_changes(struct arena *arena, struct doctor *doctor,
                                const struct driver *driver, variable_change_list changes)
{
    struct buffer key = {0}, title = {0};
    buffer_format(arena, &key, "%s", driver->real_path);
    buffer_format(arena, &title, "Trying driver %s", driver_label(arena, driver));
    FOR_EACH (change, changes) {
        buffer_format(arena, &key, "\n%s%s%s", change->name, change->value ? "=" : "",
                      change->value ? change->value : "");
        buffer_format(arena, &title, ", %s %s", change->value ? "with another" : "without",
                      change->name);
    }
    FOR_EACH (result, doctor->results)
        if (strcmp(result->key, key.bytes) == 0)
            return result->facts;
    if (!doctor->time_left_ms)
        return facts_of(DRIVER_UNASKED, "");
    show_progress(arena, title.bytes);
    struct facts facts = run_probe(arena, doctor, driver, changes);
    show_progress(arena, "");
    *LIST_ADD(arena, doctor->results) = (struct experiment_result){key.bytes, facts};
    return facts;
}

/* Returns the settings after the fix, as far as they decide which drivers are found. */
static struct settings settings_after(struct arena *arena, struct settings settings,
                                      struct fix proposal)
{
    settings.problems = (problem_list){0};
    settings.log.level = LOG_OFF;
    FOR_EACH (change, proposal.changes) {
        string_list paths = text_split(arena, change->value, (char[]){os_list_separator, '\0'});
        if (strcmp(change->name, "OCL_ICD_VENDORS") == 0)
            settings.vendors = change->value;
        else if (strcmp(change->name, "OPENCL_VENDOR_PATH") == 0)
            settings.vendor_path = change->value;
        else if (strcmp(change->name, "OCL_ICD_FILENAMES") == 0)
            settings.filenames = paths;
        else if (strcmp(change->name, "CLSHIM_SEARCH") == 0)
            settings.search = paths;
    }
    LIST_UNSHARE(arena, settings.drivers);
    FOR_EACH (driver, proposal.to_register)
        *LIST_ADD(arena, settings.drivers) = (struct driver_section){
            driver->known->name, driver->path, "a new section", .meant_to_add = true};
    return settings;
}

const struct driver *find_same_driver(driver_list drivers, const struct driver *driver)
{
    FOR_EACH (other, drivers)
        if (strcmp(other->real_path, driver->real_path) == 0)
            return other;
    return NULL;
}

static struct facts facts_after(struct arena *arena, struct doctor *doctor,
                                const struct driver *driver, variable_change_list changes)
{
    const struct driver *known = find_same_driver(doctor->current->drivers, driver);
    if (!known)
        return probe_with_changes(arena, doctor, driver, changes);
    FOR_EACH (change, changes)
        if (known->located && driver_may_read(known, change->name))
            return probe_with_changes(arena, doctor, known, changes);
    return known->facts;
}

const struct startup *try_fix(struct arena *arena, struct doctor *doctor, struct fix proposal)
{
    const struct startup *current = doctor->current;
    struct startup *after = arena_alloc(arena, 1, sizeof *after);
    *after = (struct startup){settings_after(arena, current->settings, proposal),
                              current->library_path,
                              FOR_TOOL,
                              .prober = current->prober,
                              .has_adapters = true,
                              .adapters = current->adapters};
    driver_list found = discover(arena, &after->settings, (string_list){0});
    /* Adopted drivers are kept, since the doctor also advises registering them. */
    FOR_EACH (driver, current->drivers)
        if (driver_is_adopted(driver) && !find_same_driver(found, driver)) {
            struct driver *adopted = LIST_ADD(arena, found);
            *adopted = *driver;
            adopted->facts = facts_of(DRIVER_UNASKED, "");
        }
    startup_add_drivers(arena, after, found);
    FOR_EACH (driver, after->drivers) {
        if (driver->facts.status == DRIVER_UNASKED)
            driver->facts = facts_after(arena, doctor, driver, proposal.changes);
        if (driver->facts.status == DRIVER_UNASKED)
            return NULL;
    }
    startup_rank(arena, after);
    return after;
}

void accept_fix(struct arena *arena, struct doctor *doctor, const struct startup *outcome,
                variable_change_list changes)
{
    doctor->current = outcome;
    FOR_EACH (change, changes)
        *LIST_ADD(arena, doctor->changes) = *change;
    doctor->results.count = 0;
}

void mark_driver_explained(struct arena *arena, struct doctor *doctor, const struct driver *driver)
{
    *LIST_ADD(arena, doctor->explained) = driver->real_path;
}

bool driver_is_explained(const struct doctor *doctor, const struct driver *driver)
{
    return list_has(doctor->explained, driver->real_path);
}
