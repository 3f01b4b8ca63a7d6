/* Reports drivers that are installed, but that programs do not find: nothing registers them, or a
 * variable replaces the folders in which they are registered. */
#include "doctor/checks.h"

#include "discovery/discover.h"
#include "discovery/icd_file.h"
#include "doctor/checks/variables.h"
#include "doctor/fixes.h"
#include "doctor/installed_drivers.h"
#include "doctor/missing_gpus.h"
#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/system.h"
#include "settings/configure.h"

/* Returns the change that makes clshim read these folders too. */
static struct variable_change change_to_search(struct arena *arena, const struct doctor *doctor,
                                               string_list folders)
{
    return change_to_extend(arena, "CLSHIM_SEARCH", doctor->current->settings.search, folders);
}

static string_list folders_among(struct arena *arena, string_list paths)
{
    string_list folders = {0};
    FOR_EACH (path, paths)
        if (os_file_info(arena, *path).type == PATH_FOLDER)
            *LIST_ADD(arena, folders) = *path;
    return folders;
}

static void check_list_of_folders(struct arena *arena, struct doctor *doctor)
{
    const char *vendors = doctor->current->settings.vendors;
    string_list parts = text_split(arena, vendors, (char[]){os_list_separator, '\0'});
    string_list folders = folders_among(arena, parts);
    if (parts.count < 2 || !folders.count || os_file_info(arena, vendors).type != PATH_MISSING)
        return;
    struct variable_change changes[] = {{"OCL_ICD_VENDORS", NULL},
                                        change_to_search(arena, doctor, folders)};
    const char *fix = recommend_fix(arena, doctor, (struct fix){.changes = {changes, .count = 2}});
    add_finding(arena, doctor->listing, PROBLEM_BAD_CONFIG,
                "OCL_ICD_VENDORS holds a list, but takes one directory or file.",
                fix ? fix : "Unset it, and put the list in CLSHIM_SEARCH.");
}

static bool any_driver_crashed_or_hung(const struct startup *startup)
{
    FOR_EACH (driver, startup->drivers)
        if (is_fatal(driver->facts.status))
            return true;
    return false;
}

static bool adds_gpu(struct arena *arena, struct doctor *doctor, struct fix proposal)
{
    const struct startup *after = try_fix(arena, doctor, proposal);
    return after && driver_offers(after, NULL, NULL);
}

/* OCL_ICD_VENDORS and OPENCL_VENDOR_PATH replace the system's folders. If unsetting the variable
 * would lose another driver, the fix is to search the system's folders as well. */
static void check_replaced_folders(struct arena *arena, struct doctor *doctor)
{
    const struct settings *settings = &doctor->current->settings;
    if (!(settings->vendors || settings->vendor_path) ||
        (doctor->current->ranking.devices.count && !missing_gpus(arena, doctor).count))
        return;
    struct variable_change change = {settings->vendors ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH",
                                     NULL};
    const char *message = text_format(
        arena, "%s=\"%s\" replaces the system's list of drivers, so their devices are missing.",
        change.name, settings->vendors ? settings->vendors : settings->vendor_path);
    struct fix proposal = {.changes = {&change, .count = 1}};
    /* If the driver that the user chose has failed, a CPU driver is not an adequate fix. */
    if (any_driver_crashed_or_hung(doctor->current) && !adds_gpu(arena, doctor, proposal))
        return;
    const char *fix = recommend_fix(arena, doctor, proposal);
    if (!fix) {
        string_list defaults = {0};
        for (const char *const *folder = os_vendor_folders; *folder; folder++)
            *LIST_ADD(arena, defaults) = *folder;
        change = change_to_search(arena, doctor, folders_among(arena, defaults));
        fix = recommend_fix(arena, doctor, proposal);
    }
    if (fix)
        add_finding(arena, doctor->listing, PROBLEM_DRIVER_VARIABLE, message, fix);
}

void check_vendor_variables(struct arena *arena, struct doctor *doctor)
{
    check_list_of_folders(arena, doctor);
    if (!any_driver_crashed_or_hung(doctor->current))
        check_replaced_folders(arena, doctor);
}

/* If a driver crashes or hangs, that is investigated first, and the replaced folders only now. */
void check_vendor_variables_after_crash(struct arena *arena, struct doctor *doctor)
{
    if (any_driver_crashed_or_hung(&doctor->listing->startup))
        check_replaced_folders(arena, doctor);
}

/* Returns the libraries of all registered drivers, including those in default folders that a
 * variable has replaced. */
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

static void check_conda_registrations(struct arena *arena, struct doctor *doctor,
                                      string_list *known, const char *prefix)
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
    struct variable_change change =
        change_to_search(arena, doctor, (string_list){&folder, .count = 1});
    struct fix proposal = {.changes = {&change, .count = 1}};
    const char *fix = paths.count ? recommend_fix(arena, doctor, proposal) : NULL;
    if (fix)
        add_finding(arena, doctor->listing, PROBLEM_UNREGISTERED_DRIVER,
                    text_format(arena,
                                "The conda environment registers %s only for its own loader.",
                                text_join(arena, paths, " and ")),
                    text_format(arena, "%s Or start programs with clshim-run.", fix));
}

/* Whether a working build of the driver is registered. Registering a second build would only make a
 * duplicate. */
static bool has_registered_build(const struct doctor *doctor, const struct known_driver *known)
{
    const struct driver *driver = find_known_driver(doctor->current, known);
    return driver && facts_device_count(&driver->facts) && !driver_is_adopted(driver);
}

static installed_list unregistered_drivers(struct arena *arena, struct doctor *doctor, bool adopted)
{
    string_list known = registered_files(arena, doctor->current);
    const char *conda = adopted ? NULL : os_variable(arena, "CONDA_PREFIX");
    if (conda)
        check_conda_registrations(arena, doctor, &known, conda);
    installed_list found = {0}, unregistered = {0};
    FOR_EACH (installed, doctor->installed) {
        const struct driver *driver = find_known_driver(doctor->current, installed->known);
        if (!has_registered_build(doctor, installed->known) &&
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

/* Returns the drivers that add a device which no better driver offers. */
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

/* Returns the variables to unset, if a newly registered vendor's driver is also masked. */
static variable_change_list variables_to_unset(struct arena *arena, struct doctor *doctor,
                                               const struct startup *outcome)
{
    variable_change_list changes = {0};
    FOR_EACH (driver, outcome->drivers) {
        const struct known_driver *known = known_driver_of(driver, NULL);
        if (!changes.count && known && known->vendor != VENDOR_OTHER && driver_was_asked(driver) &&
            !facts_device_count(&driver->facts) &&
            !find_same_driver(doctor->current->drivers, driver))
            changes = variables_hiding_devices(arena, doctor, driver);
    }
    return changes;
}

/* Reports either the drivers that clshim has adopted, or the other unregistered ones. One fix
 * covers them all, since clshim adopts no driver once another is registered. */
static void report_unregistered(struct arena *arena, struct doctor *doctor, bool adopted)
{
    struct fix proposal = {.to_register = unregistered_drivers(arena, doctor, adopted)};
    if (!proposal.to_register.count)
        return;
    const struct startup *outcome = try_fix(arena, doctor, proposal);
    if (outcome)
        proposal.changes = variables_to_unset(arena, doctor, outcome);
    if (proposal.changes.count)
        outcome = try_fix(arena, doctor, proposal);
    const char *fix =
        text_format(arena, "%s This was not tried.", describe_fix(arena, doctor, proposal));
    if (outcome) {
        proposal.to_register = useful_among(arena, outcome, proposal.to_register);
        fix = proposal.to_register.count ? recommend_fix(arena, doctor, proposal) : NULL;
    }
    string_list sentences = {0};
    FOR_EACH (driver, proposal.to_register)
        *LIST_ADD(arena, sentences) =
            text_format(arena, "The %s driver is installed, as %s, but registered nowhere.",
                        driver->known->name, driver->path);
    FOR_EACH (change, proposal.changes)
        *LIST_ADD(arena, sentences) =
            text_format(arena, "%s also hides its devices.", change->name);
    if (fix)
        add_finding(arena, doctor->listing, PROBLEM_UNREGISTERED_DRIVER,
                    text_join(arena, sentences, " "), fix);
}

void check_adopted_drivers(struct arena *arena, struct doctor *doctor)
{
    report_unregistered(arena, doctor, true);
}

void check_unregistered_drivers(struct arena *arena, struct doctor *doctor)
{
    report_unregistered(arena, doctor, false);
}
