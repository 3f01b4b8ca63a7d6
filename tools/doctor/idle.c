/* Drivers that start without a fault and offer no device, though no GPU is missing. The table sends
 * the user here for them. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/mesa.h"
#include "doctor/missing.h"
#include "doctor/remedies.h"

#define NOTHING_TO_DO "Nothing needs to be done."

struct answer {
    const char *cause, *fix; /* whole sentences */
};

static struct answer answer_for_makers_driver(struct arena *arena, const struct lab *lab,
                                              const struct driver *driver, enum vendor maker)
{
    const char *name = known_vendor_with_id(vendor_id_of(maker))->names[0];
    gpu_list gpus = gpus_of_maker(arena, lab, maker);
    if (!gpus.count)
        return (struct answer){
            text_format(arena, "It is for %s GPUs, and the system lists none that it could use.",
                        name),
            NOTHING_TO_DO};
    string_list names = {0};
    FOR_EACH (gpu, gpus)
        *LIST_ADD(arena, names) = describe_gpu(arena, gpu);
    return (struct answer){text_format(arena, "It does not take %s.%s",
                                       text_join(arena, names, " or "),
                                       quote_driver(arena, lab->now, driver)),
                           "If you need this driver, see whether its release supports that GPU."};
}

/* The lab does not go on from this experiment, because the fix is only for those who want it. */
static struct answer answer_for_rusticl(struct arena *arena, struct lab *lab,
                                        const struct driver *driver)
{
    string_list words = mesa_words_for_gpus(arena, lab);
    if (!words.count)
        *LIST_ADD(arena, words) = MESA_CPU_WORD;
    const char *cause = text_format(arena, "It uses only the Mesa drivers that %s names.",
                                    help_of(driver)->enabled_by);
    struct remedy remedy = remedy_to_enable(arena, lab, words);
    struct facts facts =
        remedy.changes.count ? lab_probe(arena, lab, driver, remedy.changes) : driver->facts;
    if (facts.status == DRIVER_UNASKED)
        return (struct answer){
            cause,
            text_format(arena, "%s That is needed only if you want this driver, and was not tried.",
                        remedy_text(arena, lab, remedy))};
    FOR_EACH (platform, facts.platforms)
        if (platform->devices.count)
            return (struct answer){
                cause,
                text_format(
                    arena,
                    "%s That is needed only if you want this driver. Tried: it then offers %s.",
                    remedy_text(arena, lab, remedy), platform->devices.items[0].name)};
    return (struct answer){text_format(arena, "It offers none even with %s in %s.",
                                       text_join(arena, words, ","), help_of(driver)->enabled_by),
                           "If you need this driver, try a newer Mesa."};
}

static struct answer answer_for(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    const struct known_driver *known = known_driver_of(driver, driver->facts.platforms.items);
    if (known && known->traits & TRAIT_MAKERS_GPUS)
        return answer_for_makers_driver(arena, lab, driver, known->vendor);
    if (help_of(driver)->enabled_by)
        return answer_for_rusticl(arena, lab, driver);
    return (struct answer){
        "It starts without a fault, and no GPU that the system lists lacks a driver.",
        "If you expect a device from it, `clshim-list --verbose` shows what it prints."};
}

void remark_on_idle_drivers(struct arena *arena, struct lab *lab)
{
    FOR_EACH (driver, lab->now->drivers) {
        enum driver_status status = driver->facts.status;
        if ((status != DRIVER_WORKS && status != DRIVER_NO_PLATFORM) ||
            facts_device_count(&driver->facts) || lab_has_explained(lab, driver))
            continue;
        struct answer answer = answer_for(arena, lab, driver);
        problem_add(arena, &lab->listing->remarks, REMARK_IDLE_DRIVER,
                    text_format(arena, "Driver %s offers no device. %s%s",
                                driver_label(arena, driver), answer.cause,
                                untried_variables(arena, lab, driver)),
                    answer.fix);
    }
}
