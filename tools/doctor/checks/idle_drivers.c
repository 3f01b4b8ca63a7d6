/* Explains drivers that start without a fault but offer no device, though no GPU is missing. The
 * table of `clshim-list` sends the user to the doctor for them. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/checks/variables.h"
#include "doctor/fixes.h"
#include "doctor/missing_gpus.h"
#include "doctor/rusticl.h"

#define NOTHING_TO_DO "Nothing needs to be done."

struct idle_reason {
    const char *cause, *fix; /* whole sentences */
};

static struct idle_reason reason_for_vendor_driver(struct arena *arena, const struct doctor *doctor,
                                                   const struct driver *driver, enum vendor vendor)
{
    const char *name = known_vendor_with_id(vendor_id_of(vendor))->names[0];
    gpu_list gpus = gpus_of_vendor(arena, doctor, vendor);
    if (!gpus.count)
        return (struct idle_reason){
            text_format(arena, "It is for %s GPUs, and the system lists none that it could use.",
                        name),
            NOTHING_TO_DO};
    string_list names = {0};
    FOR_EACH (gpu, gpus)
        *LIST_ADD(arena, names) = describe_gpu(arena, gpu);
    return (struct idle_reason){
        text_format(arena, "It does not offer %s.%s", text_join(arena, names, " or "),
                    quote_driver_output(arena, doctor->current, driver)),
        "If you need this driver, see whether its release supports that GPU."};
}

/* Later experiments do not build on this one, because the fix is optional. */
static struct idle_reason reason_for_rusticl(struct arena *arena, struct doctor *doctor,
                                             const struct driver *driver)
{
    string_list names = mesa_drivers_for_gpus(arena, doctor);
    if (!names.count)
        *LIST_ADD(arena, names) = MESA_CPU_DRIVER;
    const char *cause = text_format(arena, "It uses only the Mesa drivers that %s names.",
                                    rusticl_driver()->enabled_by);
    struct fix proposal = fix_to_enable_mesa(arena, doctor, names);
    struct facts facts = proposal.changes.count
                             ? probe_with_changes(arena, doctor, driver, proposal.changes)
                             : driver->facts;
    if (facts.status == DRIVER_UNASKED)
        return (struct idle_reason){
            cause,
            text_format(arena, "%s That is needed only if you want this driver, and was not tried.",
                        describe_fix(arena, doctor, proposal))};
    FOR_EACH (platform, facts.platforms)
        if (platform->devices.count)
            return (struct idle_reason){
                cause,
                text_format(
                    arena,
                    "%s That is needed only if you want this driver. Tried: it then offers %s.",
                    describe_fix(arena, doctor, proposal), platform->devices.items[0].name)};
    return (struct idle_reason){text_format(arena, "It offers none even with %s in %s.",
                                            text_join(arena, names, ","),
                                            rusticl_driver()->enabled_by),
                                "If you need this driver, try a newer Mesa."};
}

static struct idle_reason reason_for(struct arena *arena, struct doctor *doctor,
                                     const struct driver *driver)
{
    const struct known_driver *known = known_driver_of(driver, driver->facts.platforms.items);
    if (known && known->traits & TRAIT_MAKERS_GPUS)
        return reason_for_vendor_driver(arena, doctor, driver, known->vendor);
    if (known == rusticl_driver())
        return reason_for_rusticl(arena, doctor, driver);
    return (struct idle_reason){
        "It starts without a fault, and no GPU that the system lists lacks a driver.",
        "If you expect a device from it, `clshim-list --verbose` shows what it prints."};
}

void check_idle_drivers(struct arena *arena, struct doctor *doctor)
{
    /* If a device is missing, the problems that were reported already give the reason. */
    const struct startup *unfixed = &doctor->listing->startup;
    if (!unfixed->ranking.devices.count ||
        any_gpu_is_missing(arena, &(struct doctor){.system = doctor->system, .current = unfixed}))
        return;
    FOR_EACH (driver, doctor->current->drivers) {
        enum driver_status status = driver->facts.status;
        if ((status != DRIVER_WORKS && status != DRIVER_NO_PLATFORM) ||
            facts_device_count(&driver->facts) || driver_is_explained(doctor, driver))
            continue;
        struct idle_reason reason = reason_for(arena, doctor, driver);
        add_finding(arena, doctor->listing, PROBLEM_IDLE_DRIVER,
                    text_format(arena, "Driver %s offers no device. %s%s",
                                driver_label(arena, driver), reason.cause,
                                note_on_untried_variables(arena, doctor, driver)),
                    reason.fix);
    }
}
