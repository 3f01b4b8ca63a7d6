/* Drivers that are installed, but that programs are not led to. */
#include "doctor/checks.h"

#include "discovery/discover.h"
#include "discovery/icd_file.h"
#include "doctor/missing.h"
#include "doctor/remedies.h"
#include "doctor/supply.h"
#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/system.h"
#include "settings/configure.h"

/* The change that has clshim read those folders too. */
static struct change change_to_search(struct arena *arena, const struct lab *lab,
                                      string_list folders)
{
    return change_to_extend(arena, "CLSHIM_SEARCH", lab->now->settings.search, folders);
}

static string_list folders_among(struct arena *arena, string_list paths)
{
    string_list folders = {0};
    FOR_EACH (path, paths)
        if (os_file_info(arena, *path).type == PATH_FOLDER)
            *LIST_ADD(arena, folders) = *path;
    return folders;
}

static void check_list_of_folders(struct arena *arena, struct lab *lab)
{
    const char *vendors = lab->now->settings.vendors;
    string_list parts = text_split(arena, vendors, (char[]){os_list_separator, '\0'});
    string_list folders = folders_among(arena, parts);
    if (parts.count < 2 || !folders.count || os_file_info(arena, vendors).type != PATH_MISSING)
        return;
    struct change changes[] = {{"OCL_ICD_VENDORS", NULL}, change_to_search(arena, lab, folders)};
    const char *fix = prescribe(arena, lab, (struct remedy){.changes = {changes, .count = 2}});
    problem_add(arena, &lab->listing->problems, PROBLEM_BAD_CONFIG,
                "OCL_ICD_VENDORS holds a list, but takes one directory or file.",
                fix ? fix : "Unset it, and put the list in CLSHIM_SEARCH.");
}

static bool any_driver_is_fatal(const struct startup *startup)
{
    FOR_EACH (driver, startup->drivers)
        if (is_fatal(driver->facts.status))
            return true;
    return false;
}

static bool brings_gpu(struct arena *arena, struct lab *lab, struct remedy remedy)
{
    const struct startup *after = lab_try(arena, lab, remedy);
    return after && driver_offers(after, NULL, NULL);
}

/* The variable may be what brings another driver, and then both are to be read. */
static void check_set_aside(struct arena *arena, struct lab *lab)
{
    const struct settings *settings = &lab->now->settings;
    if (!(settings->vendors || settings->vendor_path) ||
        (lab->now->ranking.devices.count && !missing_gpus(arena, lab).count))
        return;
    struct change change = {settings->vendors ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH", NULL};
    const char *message = text_format(
        arena, "%s=\"%s\" sets the system's drivers aside, and their devices with them.",
        change.name, settings->vendors ? settings->vendors : settings->vendor_path);
    struct remedy remedy = {.changes = {&change, .count = 1}};
    /* The CPU is no substitute for a driver that the user chose, and that has failed. */
    if (any_driver_is_fatal(lab->now) && !brings_gpu(arena, lab, remedy))
        return;
    const char *fix = prescribe(arena, lab, remedy);
    if (!fix) {
        string_list defaults = {0};
        for (const char *const *folder = os_vendor_folders; *folder; folder++)
            *LIST_ADD(arena, defaults) = *folder;
        change = change_to_search(arena, lab, folders_among(arena, defaults));
        fix = prescribe(arena, lab, remedy);
    }
    if (fix)
        problem_add(arena, &lab->listing->problems, PROBLEM_DRIVER_VARIABLE, message, fix);
}

void check_vendor_variables(struct arena *arena, struct lab *lab)
{
    check_list_of_folders(arena, lab);
    if (!any_driver_is_fatal(lab->now))
        check_set_aside(arena, lab);
}

void check_vendor_variables_after_crash(struct arena *arena, struct lab *lab)
{
    if (any_driver_is_fatal(&lab->listing->startup))
        check_set_aside(arena, lab);
}

/* With the default folders too: a driver that a variable only sets aside is registered. */
static string_list registered_files(struct arena *arena, const struct startup *startup)
{
    struct settings defaults = startup->settings;
    defaults.vendors = defaults.vendor_path = NULL;
    defaults.problems = (problem_list){0};
    defaults.log.level = LOG_OFF;
    const driver_list lists[] = {startup->drivers, discover(arena, &defaults, (string_list){0})};
    string_list files = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (driver, lists[i])
            if (!driver_is_adopted(driver))
                *LIST_ADD(arena, files) = driver->real_path;
    return files;
}

static void check_conda_registrations(struct arena *arena, struct lab *lab, string_list *known,
                                      const char *prefix)
{
    const char *folder = path_join(arena, prefix, CONDA_VENDORS);
    string_list files = os_list_folder(arena, folder, ".icd"), paths = {0};
    FOR_EACH (file, files) {
        const char *error;
        const char *library = icd_file_read(arena, *file, &error);
        const char *path = library ? library_locate(arena, library) : NULL;
        if (path && add_new_library(arena, known, path))
            *LIST_ADD(arena, paths) = path;
    }
    struct change change = change_to_search(arena, lab, (string_list){&folder, .count = 1});
    struct remedy remedy = {.changes = {&change, .count = 1}};
    const char *fix = paths.count ? prescribe(arena, lab, remedy) : NULL;
    if (fix)
        problem_add(arena, &lab->listing->problems, PROBLEM_UNREGISTERED_DRIVER,
                    text_format(arena,
                                "The conda environment registers %s only for its own loader.",
                                text_join(arena, paths, " and ")),
                    text_format(arena, "%s Or start programs with clshim-run.", fix));
}

/* To register a second build would only make a duplicate. */
static bool has_registered_build(const struct lab *lab, const struct known_driver *known)
{
    const struct driver *driver = listed_driver(lab->now, known);
    return driver && facts_device_count(&driver->facts) && !driver_is_adopted(driver);
}

static installed_list unregistered_drivers(struct arena *arena, struct lab *lab, bool adopted)
{
    string_list known = registered_files(arena, lab->now);
    const char *conda = adopted ? NULL : os_variable(arena, "CONDA_PREFIX");
    if (conda)
        check_conda_registrations(arena, lab, &known, conda);
    installed_list found = {0}, unregistered = {0};
    FOR_EACH (installed, lab->installed) {
        const struct driver *driver = listed_driver(lab->now, installed->known);
        if (!has_registered_build(lab, installed->known) &&
            (!adopted || (driver && driver_is_adopted(driver))))
            *LIST_ADD(arena, found) = *installed;
    }
    for (const struct known_driver *driver = known_drivers; conda && driver->name; driver++) {
        string_list files = text_split(arena, driver->linux_files, " ");
        FOR_EACH (file, files)
            *LIST_ADD(arena, found) = (struct installed_driver){
                driver, path_join(arena, path_join(arena, conda, "lib"), *file)};
    }
    FOR_EACH (driver, found)
        if (add_new_library(arena, &known, driver->path))
            *LIST_ADD(arena, unregistered) = *driver;
    return unregistered;
}

/* Those through which programs would get a device that they get through no better driver. */
static installed_list useful_among(struct arena *arena, const struct startup *outcome,
                                   installed_list drivers)
{
    installed_list useful = {0};
    FOR_EACH (driver, drivers) {
        bool is_useful = false;
        FOR_EACH (ranked, outcome->ranking.devices)
            is_useful |= !ranked->candidate.duplicate &&
                         os_file_info(arena, ranked->candidate.driver->real_path).identity ==
                             os_file_info(arena, driver->path).identity;
        if (is_useful)
            *LIST_ADD(arena, useful) = *driver;
    }
    return useful;
}

/* A maker's driver may be masked as well. */
static change_list variables_to_unset(struct arena *arena, struct lab *lab,
                                      const struct startup *outcome)
{
    change_list changes = {0};
    FOR_EACH (driver, outcome->drivers) {
        const struct known_driver *known = known_driver_of(driver, NULL);
        if (!changes.count && known && known->vendor != VENDOR_OTHER && driver_was_asked(driver) &&
            !facts_device_count(&driver->facts) && !same_file_in(lab->now->drivers, driver))
            changes = variables_in_the_way(arena, lab, driver);
    }
    return changes;
}

/* One fix for them all, since clshim adopts no driver once another is registered. */
void check_unregistered(struct arena *arena, struct lab *lab, bool adopted)
{
    struct remedy remedy = {.to_register = unregistered_drivers(arena, lab, adopted)};
    if (!remedy.to_register.count)
        return;
    const struct startup *outcome = lab_try(arena, lab, remedy);
    if (outcome)
        remedy.changes = variables_to_unset(arena, lab, outcome);
    if (remedy.changes.count)
        outcome = lab_try(arena, lab, remedy);
    const char *fix = text_format(arena, "%s This was not tried.", remedy_text(arena, lab, remedy));
    if (outcome) {
        remedy.to_register = useful_among(arena, outcome, remedy.to_register);
        fix = remedy.to_register.count ? prescribe(arena, lab, remedy) : NULL;
    }
    string_list findings = {0};
    FOR_EACH (driver, remedy.to_register)
        *LIST_ADD(arena, findings) =
            text_format(arena, "The %s driver is installed, as %s, but registered nowhere.",
                        driver->known->name, driver->path);
    FOR_EACH (change, remedy.changes)
        *LIST_ADD(arena, findings) =
            text_format(arena, "%s keeps its devices back too.", change->name);
    if (fix)
        problem_add(arena, &lab->listing->problems, PROBLEM_UNREGISTERED_DRIVER,
                    text_join(arena, findings, " "), fix);
}
