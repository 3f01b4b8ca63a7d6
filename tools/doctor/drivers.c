/* What is wrong with one driver: its faults, and its being registered or installed twice. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "base/pattern.h"
#include "system/doctor_support.h"
#include "os/files.h"

#include <string.h>

static const struct {
    enum problem_code code;
    const char *finding, *fix;
} faults[DRIVER_STATUS_COUNT] = {
    [DRIVER_BAD_REGISTRATION] = {PROBLEM_NOT_A_DRIVER, "is not registered properly",
                                 "Make the registration name the driver's library"},
    [DRIVER_CANNOT_OPEN] = {PROBLEM_MISSING_LIBRARY, "cannot be opened",
                            "Install what is missing, or reinstall the driver"},
    [DRIVER_WRONG_ARCHITECTURE] = {PROBLEM_WRONG_ARCHITECTURE, "does not fit",
                                   "Install the driver's build for this architecture"},
    [DRIVER_NOT_A_DRIVER] = {PROBLEM_NOT_A_DRIVER, "is no OpenCL driver",
                             "Make the registration name the vendor's own library"},
    [DRIVER_CRASHED] = {PROBLEM_DRIVER_CRASHED, "fails as it starts",
                        "Try another release of the driver"},
    [DRIVER_HUNG] =
        {PROBLEM_DRIVER_HUNG, "does not finish starting",
         "Look in the system's log for the cause. If it is only slow, set CLSHIM_PROBE_TIMEOUT to more seconds for this tool"},
};

static bool is_from_variable(const struct settings *settings,
                             const struct registration *registration)
{
    return registration->type == SOURCE_FILENAMES ||
           (registration->type == SOURCE_SETTING && settings->vendors &&
            strcmp(registration->library, settings->vendors) == 0);
}

/* Its .icd file or its library, if this user may not read that; else NULL. */
static const char *closed_file_of(const struct driver *driver)
{
    const struct registration *first = driver->registrations.items;
    if (first->type == SOURCE_FILE && os_is_closed(first->source))
        return first->source;
    return os_is_closed(driver->real_path) ? driver->real_path : NULL;
}

static const char *fix_for(struct arena *arena, const struct startup *startup,
                           const struct driver *driver, bool said_why)
{
    const struct registration *first = driver->registrations.items;
    const char *fix = faults[driver->facts.status].fix, *closed = closed_file_of(driver);
    if (said_why)
        fix = "What it printed may name the cause; else try another release";
    if (closed)
        fix = text_format(
            arena, "Let every user read %s and its directories, with `sudo chmod a+rX`", closed);
    else if (driver->registrations.count == 1 && !driver->located &&
             is_from_variable(&startup->settings, first))
        return text_format(arena, "Correct or unset %s.", first->source);
    if (startup->settings.vendors && startup->drivers.count == 1)
        return text_format(
            arena, "%s. To do without it, unset OCL_ICD_VENDORS, which makes it the only driver.",
            fix);
    return text_format(arena, "%s. To do without it, %s.", fix,
                       advice_to_hide(arena, startup, driver));
}

/* A crash or a hang is always named, even if another fix happens to take the driver away. */
static bool is_dealt_with(const struct lab *lab, const struct driver *driver)
{
    if (is_fatal(driver->facts.status) && !lab_has_explained(lab, driver))
        return false;
    const struct driver *after = same_file_in(lab->now->drivers, driver);
    return !after || !driver_has_fault(after);
}

static void check_fault(struct arena *arena, struct listing *listing, const struct lab *lab,
                        const struct startup *startup, const struct driver *driver)
{
    enum driver_status status = driver->facts.status;
    const struct settings *settings = &listing->startup.settings;
    const char *effect = "";
    if (programs_wait_for(settings, driver))
        effect = " Programs wait for it.";
    else if (is_fatal(status) && !settings->probe)
        effect = " The probe is off, so it takes every program with it.";
    const char *quote = lab && is_fatal(status) ? quote_driver(arena, lab->now, driver) : "";
    const char *message = text_format(
        arena, "Driver %s, from %s, %s: %s.%s%s%s", driver_label(arena, driver),
        driver_sources(arena, driver), faults[status].finding, driver->facts.reason, quote,
        lab && is_fatal(status) ? untried_variables(arena, lab, driver) : "", effect);
    problem_add(arena, &listing->problems, faults[status].code, message,
                fix_for(arena, startup, driver, *quote && status == DRIVER_CRASHED));
}

/* How little is lost with a registration. A setting is taken back without root; a link may be all
 * that another file is, but never the reverse; and other loaders do not read `search`. */
static int expendability(struct arena *arena, const struct listing *listing,
                         const struct registration *registration)
{
    if (registration->type != SOURCE_FILE)
        return registration->type == SOURCE_REGISTRY ? 0 : 3;
    const char *path = registration->source;
    const char *real_path = os_real_path(arena, path),
               *real_folder = os_real_path(arena, path_beside(arena, path, "."));
    if (real_path && real_folder &&
        strcmp(real_path, path_join(arena, real_folder, text_file_name(path))) != 0)
        return 2;
    FOR_EACH (folder, listing->startup.settings.search)
        if (strcmp(path, path_join(arena, *folder, text_file_name(path))) == 0)
            return 1;
    return 0;
}

/* Windows itself lists one driver in several places; that is nobody's mistake. */
static void check_registered_once(struct arena *arena, struct listing *listing,
                                  const struct driver *driver)
{
    const struct registration *surplus = NULL;
    size_t count = 0;
    FOR_EACH (registration, driver->registrations) {
        if (registration->type == SOURCE_SYSTEM)
            continue;
        count++;
        if (!surplus ||
            expendability(arena, listing, registration) >= expendability(arena, listing, surplus))
            surplus = registration;
    }
    if (count < 2 || driver->facts.status == DRIVER_EXCLUDED)
        return;
    const char *message = text_format(
        arena, "%s is registered more than once: %s. clshim counts it once; other loaders may not.",
        driver->real_path, driver_sources(arena, driver));
    bool is_setting = surplus->type == SOURCE_FILENAMES || surplus->type == SOURCE_SETTING;
    const char *fix =
        is_setting ? text_format(arena, "Take %s out of %s.", surplus->library, surplus->source)
                   : text_format(arena, "Run `%s`.", command_to_unregister(arena, surplus));
    problem_add(arena, &listing->problems, PROBLEM_DUPLICATE_REGISTRATION, message, fix);
}

/* Without a SONAME to go by: the same file name, offering a device that a better one offers. */
static const struct driver *better_build(const struct listing *listing, const struct driver *driver)
{
    FOR_EACH (ranked, listing->startup.ranking.hidden)
        if (ranked->candidate.driver == driver && ranked->other_build)
            return ranked->other_build;
    const struct driver *namesake = NULL;
    FOR_EACH (ranked, listing->startup.ranking.devices) {
        const struct driver *other = ranked->candidate.driver;
        if (other == driver && ranked->candidate.duplicate)
            return namesake;
        if (other != driver && !namesake &&
            nocase_equal(text_file_name(other->real_path), text_file_name(driver->real_path)))
            namesake = other;
    }
    return NULL;
}

static void check_one_build(struct arena *arena, struct listing *listing,
                            const struct driver *driver)
{
    const struct driver *better = better_build(listing, driver);
    if (!better && driver->facts.status != DRIVER_OTHER_BUILD)
        return;
    problem_add(
        arena, &listing->problems, PROBLEM_DUPLICATE_REGISTRATION,
        better
            ? text_format(arena, "%s and %s are two builds of one driver; programs get the first.",
                          better->real_path, driver->real_path)
            : text_format(arena, "%s is left out: %s.", driver->real_path, driver->facts.reason),
        text_format(arena, "Uninstall the build that you do not use, or %s.",
                    advice_to_hide(arena, &listing->startup, driver)));
}

void check_drivers(struct arena *arena, struct listing *listing, const struct lab *lab)
{
    driver_order drivers = drivers_in_order(arena, listing);
    FOR_EACH (driver, drivers) {
        if (driver_has_fault(*driver) && !(lab && is_dealt_with(lab, *driver)))
            check_fault(arena, listing, lab, &listing->startup, *driver);
        check_registered_once(arena, listing, *driver);
        check_one_build(arena, listing, *driver);
    }
}

void check_drivers_that_fixes_bring(struct arena *arena, const struct lab *lab)
{
    FOR_EACH (driver, lab->now->drivers)
        if (is_fatal(driver->facts.status) && !same_file_in(lab->listing->startup.drivers, driver))
            check_fault(arena, lab->listing, lab, lab->now, driver);
}
