#include "doctor/doctor.h"

#include "common/slips.h"
#include "doctor/advice.h"
#include "doctor/checks.h"
#include "doctor/gpu_masks.h"
#include "doctor/missing.h"
#include "doctor/supply.h"

static void begin_with_settings(struct arena *arena, struct listing *listing)
{
    listing->problems = listing->startup.settings.problems;
    LIST_UNSHARE(arena, listing->problems);
    check_probe(arena, listing);
}

void diagnose_startup(struct arena *arena, struct listing *listing)
{
    find_slips(arena, &listing->startup);
    begin_with_settings(arena, listing);
    check_drivers(arena, listing, NULL);
    check_rules(arena, listing, NULL);
}

static bool rules_hide_something(const struct startup *startup)
{
    FOR_EACH (driver, startup->drivers)
        if (driver->facts.status == DRIVER_EXCLUDED)
            return true;
    return startup->ranking.hidden.count > 0;
}

static bool lack_is_explained(const struct listing *listing)
{
    FOR_EACH (problem, listing->problems)
        if (problem_costs_devices(problem->code))
            return true;
    return listing->startup.settings.rules.only.selectors.count &&
           rules_hide_something(&listing->startup);
}

static const char *lack_of_devices(struct arena *arena, const struct lab *lab)
{
    const struct startup *startup = lab->now;
    const struct settings *settings = &startup->settings;
    struct buffer text = {0};
    buffer_format(arena, &text,
                  startup->drivers.count ? "No driver shows programs a device."
                                         : "No OpenCL driver is registered.");
    if (settings->vendors || settings->vendor_path)
        buffer_format(arena, &text, " %s is set, so the system's directories are not read.",
                      settings->vendors ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH");
    FOR_EACH (driver, startup->drivers)
        if (driver_was_asked(driver) && !facts_device_count(&driver->facts) &&
            !driver_is_adopted(driver))
            buffer_format(arena, &text, " Driver %s offers none.%s%s", driver_label(arena, driver),
                          quote_driver(arena, startup, driver),
                          untried_variables(arena, lab, driver));
    return text.bytes;
}

static void explain_no_device(struct arena *arena, const struct lab *lab)
{
    const struct rule *hide = &lab->now->settings.rules.hide;
    problem_add(arena, &lab->listing->problems, PROBLEM_NO_DEVICE, lack_of_devices(arena, lab),
                hide->selectors.count && rules_hide_something(lab->now)
                    ? text_format(arena, "Hide less than \"%s\" in %s.", rule_text(arena, hide),
                                  hide->origin)
                    : advice_for_cpu(arena, lab));
}

void diagnose_machine(struct arena *arena, struct listing *listing)
{
    struct lab lab = lab_open(arena, listing);
    begin_with_settings(arena, listing);
    check_named_paths(arena, listing);
    os_check_permissions(arena, &listing->problems);
    check_vendor_variables(arena, &lab);
    /* First, because another driver that comes to work ends their adoption. */
    check_unregistered(arena, &lab, true);
    check_variables(arena, &lab);
    check_gpu_masks(arena, &lab);
    check_drivers(arena, listing, &lab);
    check_vendor_variables_after_crash(arena, &lab);
    check_cache(arena, listing);
    check_conflicts(arena, listing);
    /* Before any other driver is found to stand in, which would hide the cause. */
    check_makers_drivers(arena, &lab);
    check_unregistered(arena, &lab, false);
    check_gpus(arena, &lab);
    if (!lab.now->ranking.devices.count && !lack_is_explained(listing))
        explain_no_device(arena, &lab);
    check_rules(arena, listing, &lab);
    check_drivers_that_fixes_bring(arena, &lab);
    check_program(arena, &lab);
    /* Otherwise the problems above are the answer. */
    if (listing->startup.ranking.devices.count && !gpu_is_missing(arena, listing))
        remark_on_idle_drivers(arena, &lab);
    lab_close(&lab);
    check_loader(arena, listing);
    check_layer(arena, listing);
    make_remarks(arena, listing);
}

bool gpu_is_missing(struct arena *arena, const struct listing *listing)
{
    struct lab lab = {.system = os_describe_system(arena), .now = &listing->startup};
    return missing_gpus(arena, &lab).count || lacks_gpu_in_wsl(&lab);
}
