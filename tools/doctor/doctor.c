#include "doctor/doctor.h"

#include "base/pattern.h"
#include "os/checkup.h"

const char *problem_code_word(enum problem_code code)
{
    static const char *const words[] = {
        [PROBLEM_BAD_CONFIG] = "bad-config",
        [PROBLEM_IGNORED_VARIABLE] = "ignored-variable",
        [PROBLEM_UNMATCHED_RULE] = "unmatched-rule",
        [PROBLEM_MISSING_LIBRARY] = "missing-library",
        [PROBLEM_WRONG_ARCHITECTURE] = "wrong-architecture",
        [PROBLEM_NOT_A_DRIVER] = "not-a-driver",
        [PROBLEM_DUPLICATE_REGISTRATION] = "duplicate-registration",
        [PROBLEM_DRIVER_CRASHED] = "driver-crashed",
        [PROBLEM_DRIVER_HUNG] = "driver-hung",
        [PROBLEM_DRIVER_CONFLICT] = "driver-conflict",
        [PROBLEM_UNREGISTERED_DRIVER] = "unregistered-driver",
        [PROBLEM_NO_PERMISSION] = "no-permission",
        [PROBLEM_GPU_WITHOUT_DRIVER] = "gpu-without-driver",
        [PROBLEM_SHADOWED_LOADER] = "shadowed-loader",
        [PROBLEM_NO_DEVICE] = "no-device",
    };
    return words[code];
}

static const struct {
    enum problem_code code;
    const char *finding, *cure;
} faults[DRIVER_STATUS_COUNT] = {
    [DRIVER_BAD_REGISTRATION] = {PROBLEM_NOT_A_DRIVER, "is not registered properly",
                                 "Make the registration name the driver's library"},
    [DRIVER_CANNOT_OPEN] = {PROBLEM_MISSING_LIBRARY, "cannot be opened",
                            "Install what is missing, or reinstall the driver"},
    [DRIVER_WRONG_ARCHITECTURE] = {PROBLEM_WRONG_ARCHITECTURE, "does not fit",
                                   "Install the driver's build for this architecture"},
    [DRIVER_NOT_A_DRIVER] = {PROBLEM_NOT_A_DRIVER, "is no OpenCL driver",
                             "Make the registration name the vendor's own library"},
    [DRIVER_CRASHED] = {PROBLEM_DRIVER_CRASHED, "is left out",
                        "Update or reinstall the driver, then run `clshim-list`"},
    [DRIVER_HUNG] =
        {PROBLEM_DRIVER_HUNG, "is left out",
         "If it is only slow, raise `probe_timeout`; else reboot or reinstall it, then run `clshim-list`"},
};

bool driver_has_fault(const struct driver *driver)
{
    return faults[driver->facts.status].finding != NULL;
}

static void check_fault(struct arena *arena, struct listing *listing, const struct driver *driver)
{
    if (!driver_has_fault(driver))
        return;
    enum driver_status status = driver->facts.status;
    problem_add(arena, &listing->problems, faults[status].code,
                text_format(arena, "Driver %s, from %s, %s: %s.", driver_label(arena, driver),
                            driver_sources(arena, driver), faults[status].finding,
                            driver->facts.reason),
                text_format(arena, "%s. To do without it, %s.", faults[status].cure,
                            advice_to_hide(arena, listing, driver)));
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
        /* A setting can be taken back without root. */
        if (!surplus || registration->type != SOURCE_REGISTRY)
            surplus = registration;
    }
    if (count < 2 || driver->facts.status == DRIVER_EXCLUDED)
        return;
    bool is_setting = surplus->type == SOURCE_FILENAMES || surplus->type == SOURCE_SETTING;
    problem_add(
        arena, &listing->problems, PROBLEM_DUPLICATE_REGISTRATION,
        text_format(
            arena,
            "%s is registered more than once: %s. clshim counts it once; other loaders may not.",
            driver->real_path, driver_sources(arena, driver)),
        is_setting ? text_format(arena, "Take %s out of %s.", surplus->library, surplus->source)
                   : text_format(arena, "Run `%s`.", command_to_unregister(arena, surplus)));
}

/* Without a SONAME to go by: the same file name, offering a device that a better one offers. */
static const struct driver *better_build(const struct listing *listing, const struct driver *driver)
{
    FOR_EACH (place, listing->ranking.hidden)
        if (place->subject.driver == driver && place->other_build)
            return place->other_build;
    const struct driver *namesake = NULL;
    FOR_EACH (place, listing->ranking.devices) {
        const struct driver *other = place->subject.driver;
        if (other == driver && place->subject.duplicate)
            return namesake;
        if (other != driver && !namesake &&
            text_equal(text_file_name(other->real_path), text_file_name(driver->real_path)))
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
                    advice_to_hide(arena, listing, driver)));
}

static void check_rule(struct arena *arena, struct listing *listing, const char *key,
                       const struct rule *rule)
{
    FOR_EACH (place, listing->ranking.devices)
        if (rule_match(rule, &place->subject, MATCH_YES))
            return;
    if (rule->selectors.count)
        problem_add(
            arena, &listing->problems, PROBLEM_UNMATCHED_RULE,
            text_format(arena, "%s: \"%s\" (%s) matches no visible device.", rule->origin, key,
                        rule_text(arena, rule)),
            text_format(arena,
                        "Remove %s, or change it to a selector that `clshim-list` then shows.",
                        rule->origin));
}

void diagnose_survey(struct arena *arena, struct listing *listing)
{
    FOR_EACH (problem, listing->settings.problems)
        *LIST_ADD(arena, listing->problems) = *problem;
    place_list drivers = drivers_in_order(arena, listing);
    FOR_EACH (entry, drivers) {
        check_fault(arena, listing, entry->subject.driver);
        check_registered_once(arena, listing, entry->subject.driver);
        check_one_build(arena, listing, entry->subject.driver);
    }
    check_rule(arena, listing, "prefer", &listing->settings.rules.prefer);
    check_rule(arena, listing, "only", &listing->settings.rules.only);
}

/* For when nothing above explains why programs find no device. */
static void explain_no_device(struct arena *arena, struct listing *listing)
{
    const struct rule *hide = &listing->settings.rules.hide;
    bool hides_any = listing->ranking.hidden.count > 0;
    FOR_EACH (driver, listing->survey.drivers)
        hides_any |= driver->facts.status == DRIVER_EXCLUDED;
    const char *override = listing->settings.vendors       ? "OCL_ICD_VENDORS"
                           : listing->settings.vendor_path ? "OPENCL_VENDOR_PATH"
                                                           : NULL;
    const char *fix = checkup_driver_advice(VENDOR_OTHER);
    if (hides_any && hide->selectors.count)
        fix = text_format(arena, "Hide less than \"%s\" in %s.", rule_text(arena, hide),
                          hide->origin);
    else if (override)
        fix = text_format(arena, "Unset %s, which sets the system's drivers aside.", override);
    problem_add(arena, &listing->problems, PROBLEM_NO_DEVICE,
                listing->survey.drivers.count ? "No driver shows programs a device."
                                              : "No OpenCL driver is registered.",
                fix);
}

void diagnose_machine(struct arena *arena, struct listing *listing)
{
    check_conflicts(arena, listing);
    check_unregistered(arena, listing);
    checkup_permissions(arena, &listing->problems);
    check_gpus(arena, listing);
    if (!listing->ranking.devices.count && !listing->problems.count)
        explain_no_device(arena, listing);
    check_loader(arena, listing);
}
