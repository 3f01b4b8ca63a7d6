/* Reports the GPUs that no platform offers, and tries whether Mesa can drive them. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/checks/gpu_masks.h"
#include "doctor/checks/variables.h"
#include "doctor/fixes.h"
#include "doctor/gpu_advice.h"
#include "doctor/installed_drivers.h"
#include "doctor/missing_gpus.h"
#include "doctor/rusticl.h"

static bool has_gpu(missing_gpu_list list, const struct gpu *gpu)
{
    FOR_EACH (missing, list)
        if (pci_address_compare(&missing->gpu.adapter.pci, &gpu->adapter.pci) == 0 &&
            missing->gpu.adapter.vendor_id == gpu->adapter.vendor_id)
            return true;
    return false;
}

static void try_mesa(struct arena *arena, struct doctor *doctor)
{
    missing_gpu_list list = missing_gpus(arena, doctor);
    string_list names = {0};
    FOR_EACH (missing, list)
        if (missing->mesa)
            *LIST_ADD(arena, names) = mesa_driver_name(arena, &missing->gpu);
    struct fix proposal = fix_to_enable_mesa(arena, doctor, names);
    if (!proposal.changes.count)
        return;
    const char *fix = recommend_fix(arena, doctor, proposal);
    missing_gpu_list still_missing = missing_gpus(arena, doctor);
    string_list gained = {0};
    FOR_EACH (missing, list)
        if (!has_gpu(still_missing, &missing->gpu))
            *LIST_ADD(arena, gained) = describe_gpu(arena, &missing->gpu);
    if (fix)
        add_finding(arena, doctor->listing, PROBLEM_GPU_WITHOUT_DRIVER,
                    text_format(arena, "Mesa's %s can drive %s, but %s does not name it.",
                                rusticl_driver()->name,
                                gained.count ? text_join(arena, gained, " and ") : "a GPU here",
                                proposal.changes.items[0].name),
                    fix);
}

static void report_missing_gpu(struct arena *arena, struct doctor *doctor,
                               const struct missing_gpu *missing)
{
    const struct driver *driver = find_known_driver(
        doctor->current, missing->installed_driver ? missing->installed_driver : missing->mesa);
    const char *details = "", *mask = mask_that_prevents_crash(arena, doctor, driver);
    if (driver && !driver_has_fault(driver) && !mask)
        details = text_format(arena, "%s%s", quote_driver_output(arena, doctor->current, driver),
                              note_on_untried_variables(arena, doctor, driver));
    if (*details)
        details =
            text_format(arena, " Driver %s was probed.%s", driver_label(arena, driver), details);
    if (mask)
        details = text_format(arena, " Driver %s is limited by %s, and crashes without that.",
                              driver_label(arena, driver), mask);
    add_finding(arena, doctor->listing, PROBLEM_GPU_WITHOUT_DRIVER,
                text_format(arena, "No OpenCL platform offers %s.%s",
                            describe_gpu(arena, &missing->gpu), details),
                advice_for_gpu(arena, doctor, missing));
}

/* Whether the vendor's own driver for the GPU is installed and works. A driver that works only
 * because a mask leaves the GPU out does not count, so that Mesa is tried for that GPU. */
static bool has_vendor_driver(struct arena *arena, struct doctor *doctor,
                              const struct missing_gpu *missing)
{
    const struct driver *driver = find_known_driver(doctor->current, missing->vendor_driver);
    return missing->installed_driver == missing->vendor_driver && driver &&
           !driver_has_fault(driver) && !mask_that_prevents_crash(arena, doctor, driver);
}

static void report_missing_gpus(struct arena *arena, struct doctor *doctor, bool with_vendor_driver)
{
    missing_gpu_list list = missing_gpus(arena, doctor);
    FOR_EACH (missing, list)
        if (has_vendor_driver(arena, doctor, missing) == with_vendor_driver)
            report_missing_gpu(arena, doctor, missing);
}

void check_gpus_with_vendor_driver(struct arena *arena, struct doctor *doctor)
{
    report_missing_gpus(arena, doctor, true);
}

void check_remaining_gpus(struct arena *arena, struct doctor *doctor)
{
    try_mesa(arena, doctor);
    report_missing_gpus(arena, doctor, false);
    if (lacks_gpu_in_wsl(doctor))
        add_finding(
            arena, doctor->listing, PROBLEM_GPU_WITHOUT_DRIVER,
            "This is WSL, and no OpenCL platform offers the GPU that Windows shares with it.",
            advice_for_wsl(arena, doctor));
}
