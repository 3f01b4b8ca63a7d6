#include "doctor/lab.h"

#include "base/pattern.h"
#include "common/progress.h"
#include "common/survey.h"
#include "discovery/discover.h"
#include "os/system.h"
#include "startup/startup.h"

#include <string.h>

/* All experiments together get two of the probe's timeouts, up to the first of these. */
enum { MOST_MS = 60000, MOST_FOR_A_HANG_MS = 10000 };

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

struct lab lab_open(struct arena *arena, struct listing *listing)
{
    const struct prober *prober = &listing->startup.prober;
    uint64_t allowed_ms = prober->helper ? 2 * (uint64_t)prober->timeout_ms : 0;
    return (struct lab){listing, os_describe_system(arena), find_installed_drivers(arena),
                        &listing->startup, .left_ms = allowed_ms < MOST_MS ? allowed_ms : MOST_MS};
}

void lab_close(struct lab *lab)
{
    if (lab->scratch_folder)
        os_remove_scratch_folder(lab->scratch_folder);
}

const char *lab_scratch_folder(struct arena *arena, struct lab *lab)
{
    if (!lab->scratch_folder)
        lab->scratch_folder = os_make_scratch_folder(arena);
    return lab->scratch_folder;
}

const char *own_variable(struct arena *arena, const char *name)
{
    const char *start = text_format(arena, "%s=", name);
    string_list variables = os_environment(arena);
    FOR_EACH (variable, variables)
        if (os_is_windows ? nocase_starts_with(*variable, start)
                          : strncmp(*variable, start, strlen(start)) == 0)
            return text_copy(arena, *variable + strlen(start));
    return NULL;
}

const char *lab_variable(struct arena *arena, const struct lab *lab, const char *name)
{
    const char *value = own_variable(arena, name);
    FOR_EACH (change, lab->changes)
        if (strcmp(change->name, name) == 0)
            value = change->value;
    return value;
}

bool driver_may_heed(const struct driver *driver, const char *variable)
{
    for (const char *const *start = os_unseen_variables; *start; start++)
        if (nocase_starts_with(variable, *start))
            return true;
    return list_has(driver->facts.variables, variable);
}

/* Changes this process's variables, which a probe inherits. Adds what would restore them. */
static void apply(struct arena *arena, change_list changes, change_list *undoing)
{
    FOR_EACH (change, changes) {
        const char *old = own_variable(arena, change->name);
        *LIST_ADD(arena, *undoing) = (struct change){change->name, old};
        os_change_variable(arena, *change);
    }
}

static struct facts probe_with(struct arena *arena, struct lab *lab, const struct driver *driver,
                               change_list changes)
{
    struct prober prober = lab->listing->startup.prober;
    uint64_t most_ms = driver->facts.status == DRIVER_HUNG ? MOST_FOR_A_HANG_MS : MOST_MS;
    most_ms = lab->left_ms < most_ms ? lab->left_ms : most_ms;
    bool cut_short = most_ms < prober.timeout_ms;
    if (cut_short)
        prober.timeout_ms = (uint32_t)most_ms;

    change_list undoing = {0};
    apply(arena, lab->changes, &undoing);
    apply(arena, changes, &undoing);
    const char *library = driver_probe_name(arena, driver);
    struct probe probe =
        probe_run(arena, &prober, NULL, (string_list){&library, .count = 1}, NULL, NULL);
    while (undoing.count)
        os_change_variable(arena, undoing.items[--undoing.count]);

    lab->left_ms -= probe.running_ms < lab->left_ms ? probe.running_ms : lab->left_ms;
    return cut_short && probe.outcome == PROBE_HUNG ? facts_of(DRIVER_UNASKED, "")
                                                    : probe_facts(arena, &prober, &probe);
}

struct facts lab_probe(struct arena *arena, struct lab *lab, const struct driver *driver,
                       change_list changes)
{
    struct buffer experiment = {0}, title = {0};
    buffer_format(arena, &experiment, "%s", driver->real_path);
    buffer_format(arena, &title, "Trying driver %s", driver_label(arena, driver));
    FOR_EACH (change, changes) {
        buffer_format(arena, &experiment, "\n%s%s%s", change->name, change->value ? "=" : "",
                      change->value ? change->value : "");
        buffer_format(arena, &title, ", %s %s", change->value ? "with another" : "without",
                      change->name);
    }
    FOR_EACH (result, lab->results)
        if (strcmp(result->experiment, experiment.bytes) == 0)
            return result->facts;
    if (!lab->left_ms)
        return facts_of(DRIVER_UNASKED, "");
    show_progress(arena, title.bytes);
    struct facts facts = probe_with(arena, lab, driver, changes);
    show_progress(arena, "");
    *LIST_ADD(arena, lab->results) = (struct lab_result){experiment.bytes, facts};
    return facts;
}

/* As far as a remedy can change which drivers are found. */
static struct settings settings_after(struct arena *arena, struct settings settings,
                                      struct remedy remedy)
{
    settings.problems = (problem_list){0};
    settings.log.level = LOG_OFF;
    FOR_EACH (change, remedy.changes) {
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
    FOR_EACH (driver, remedy.to_register)
        *LIST_ADD(arena, settings.drivers) = (struct driver_section){
            driver->known->name, driver->path, "a new section", .meant_to_add = true};
    return settings;
}

const struct driver *same_file_in(driver_list drivers, const struct driver *driver)
{
    FOR_EACH (other, drivers)
        if (strcmp(other->real_path, driver->real_path) == 0)
            return other;
    return NULL;
}

static struct facts facts_after(struct arena *arena, struct lab *lab, const struct driver *driver,
                                change_list changes)
{
    const struct driver *known = same_file_in(lab->now->drivers, driver);
    if (!known)
        return lab_probe(arena, lab, driver, changes);
    FOR_EACH (change, changes)
        if (known->located && driver_may_heed(known, change->name))
            return lab_probe(arena, lab, known, changes);
    return known->facts;
}

const struct startup *lab_try(struct arena *arena, struct lab *lab, struct remedy remedy)
{
    const struct startup *now = lab->now;
    struct startup *after = arena_alloc(arena, 1, sizeof *after);
    *after = (struct startup){settings_after(arena, now->settings, remedy),
                              now->library_path,
                              FOR_TOOL,
                              .prober = now->prober,
                              .has_adapters = true,
                              .adapters = now->adapters};
    driver_list found = discover(arena, &after->settings, (string_list){0});
    /* Those that were adopted stay, since the doctor also says to register them. */
    FOR_EACH (driver, now->drivers)
        if (driver_is_adopted(driver) && !same_file_in(found, driver)) {
            struct driver *adopted = LIST_ADD(arena, found);
            *adopted = *driver;
            adopted->facts = facts_of(DRIVER_UNASKED, "");
        }
    startup_add_drivers(arena, after, found);
    FOR_EACH (driver, after->drivers) {
        if (driver->facts.status == DRIVER_UNASKED)
            driver->facts = facts_after(arena, lab, driver, remedy.changes);
        if (driver->facts.status == DRIVER_UNASKED)
            return NULL;
    }
    startup_rank(arena, after);
    return after;
}

void lab_accept(struct arena *arena, struct lab *lab, const struct startup *outcome,
                change_list changes)
{
    lab->now = outcome;
    FOR_EACH (change, changes)
        *LIST_ADD(arena, lab->changes) = *change;
    lab->results.count = 0;
}

void lab_note_explained(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    *LIST_ADD(arena, lab->explained) = driver->real_path;
}

bool lab_has_explained(const struct lab *lab, const struct driver *driver)
{
    return list_has(lab->explained, driver->real_path);
}
