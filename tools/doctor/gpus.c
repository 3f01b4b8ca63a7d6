/* Reports the GPUs that no platform offers, and tries Mesa on them. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/gpu_masks.h"
#include "doctor/mesa.h"
#include "doctor/missing.h"
#include "doctor/obstacles.h"
#include "doctor/remedies.h"
#include "doctor/supply.h"

static bool has_gpu(missing_list list, const struct gpu *gpu)
{
    FOR_EACH (missing, list)
        if (pci_address_compare(&missing->gpu.adapter.pci, &gpu->adapter.pci) == 0 &&
            missing->gpu.adapter.vendor_id == gpu->adapter.vendor_id)
            return true;
    return false;
}

static void try_mesa(struct arena *arena, struct lab *lab)
{
    missing_list list = missing_gpus(arena, lab);
    string_list words = {0};
    FOR_EACH (missing, list)
        if (missing->mesa)
            *LIST_ADD(arena, words) = mesa_word(arena, &missing->gpu);
    struct remedy remedy = remedy_to_enable(arena, lab, words);
    if (!remedy.changes.count)
        return;
    const char *fix = prescribe(arena, lab, remedy);
    missing_list still = missing_gpus(arena, lab);
    string_list gained = {0};
    FOR_EACH (missing, list)
        if (!has_gpu(still, &missing->gpu))
            *LIST_ADD(arena, gained) = describe_gpu(arena, &missing->gpu);
    if (fix)
        problem_add(arena, &lab->listing->problems, PROBLEM_GPU_WITHOUT_DRIVER,
                    text_format(arena, "Mesa's %s can drive %s, but %s does not name it.",
                                mesas_driver()->name,
                                gained.count ? text_join(arena, gained, " and ") : "a GPU here",
                                remedy.changes.items[0].name),
                    fix);
}

static void report(struct arena *arena, struct lab *lab, const struct missing *missing)
{
    const struct driver *driver =
        listed_driver(lab->now, missing->present ? missing->present : missing->mesa);
    const char *account = "", *mask = mask_against_crash(arena, lab, driver);
    if (driver && !driver_has_fault(driver) && !mask)
        account = text_format(arena, "%s%s", quote_driver(arena, lab->now, driver),
                              untried_variables(arena, lab, driver));
    if (*account)
        account =
            text_format(arena, " Driver %s was asked.%s", driver_label(arena, driver), account);
    if (mask)
        account = text_format(arena, " Driver %s is limited by %s, and crashes without that.",
                              driver_label(arena, driver), mask);
    problem_add(arena, &lab->listing->problems, PROBLEM_GPU_WITHOUT_DRIVER,
                text_format(arena, "No OpenCL platform offers %s.%s",
                            describe_gpu(arena, &missing->gpu), account),
                advice_for_gpu(arena, lab, missing));
}

/* A driver that a mask keeps from crashing does not count, so that Mesa is tried for that GPU. */
static bool has_makers_driver(struct arena *arena, struct lab *lab, const struct missing *missing)
{
    const struct driver *driver = listed_driver(lab->now, missing->own);
    return missing->present == missing->own && driver && !driver_has_fault(driver) &&
           !mask_against_crash(arena, lab, driver);
}

static void report_all(struct arena *arena, struct lab *lab, bool with_makers_driver)
{
    missing_list list = missing_gpus(arena, lab);
    FOR_EACH (missing, list)
        if (has_makers_driver(arena, lab, missing) == with_makers_driver)
            report(arena, lab, missing);
}

void check_makers_drivers(struct arena *arena, struct lab *lab)
{
    report_all(arena, lab, true);
}

void check_gpus(struct arena *arena, struct lab *lab)
{
    try_mesa(arena, lab);
    report_all(arena, lab, false);
    if (lacks_gpu_in_wsl(lab))
        problem_add(arena, &lab->listing->problems, PROBLEM_GPU_WITHOUT_DRIVER,
                    "This is WSL, and no OpenCL platform offers the GPU that Windows lends it.",
                    advice_for_wsl(arena, lab));
}
