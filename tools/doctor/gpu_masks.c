#include "doctor/gpu_masks.h"

#include "doctor/advice.h"
#include "doctor/missing.h"
#include "doctor/remedies.h"

/* A mask is a list of numbers, in the driver's own order of its GPUs and their partitions. */
enum { MOST_NUMBERS = 64 };

struct mask {
    const char *variable;
    string_list kept, left_out; /* entries */
    size_t device_count;        /* that the driver offers with those that are kept */
};

/* The maker of the driver's GPUs, if the driver has a mask; or NULL. */
static const struct known_vendor *maker_with_mask(const struct driver *driver)
{
    const struct known_driver *known = known_driver_of(driver, NULL);
    if (!known || !(known->traits & TRAIT_MAKERS_GPUS))
        return NULL;
    const struct known_vendor *maker = known_vendor_with_id(vendor_id_of(known->vendor));
    return maker && maker->masks ? maker : NULL;
}

/* Keeps the entry if it brings a device. It is tried beside those that are kept, because ROCm
 * passes over an old card that is alone, and crashes on it beside a good one. Returns false if the
 * entry makes no difference, as when there is no such GPU. */
static bool try_entry(struct arena *arena, struct lab *lab, const struct driver *driver,
                      struct mask *mask, const char *entry)
{
    string_list entries = mask->kept;
    LIST_UNSHARE(arena, entries);
    *LIST_ADD(arena, entries) = entry;
    struct change change = {mask->variable, text_join(arena, entries, ",")};
    struct facts facts = lab_probe(arena, lab, driver, (change_list){&change, .count = 1});
    if (facts_device_count(&facts) <= mask->device_count) {
        *LIST_ADD(arena, mask->left_out) = entry;
        return facts.status == DRIVER_CRASHED;
    }
    mask->kept = entries;
    mask->device_count = facts_device_count(&facts);
    return true;
}

/* A mask that a scheduler has set, or that has several entries, is only ever narrowed. */
static struct mask find_mask(struct arena *arena, struct lab *lab, const struct driver *driver,
                             const char *variable, size_t gpu_count)
{
    struct mask mask = {.variable = variable};
    string_list given = text_split(arena, lab_variable(arena, lab, variable), ",");
    if (given.count > (lab->system.is_job ? 0 : 1)) {
        FOR_EACH (entry, given)
            try_entry(arena, lab, driver, &mask, *entry);
        return mask;
    }
    for (size_t number = 0; number < MOST_NUMBERS; number++) {
        /* A GPU that is split into partitions takes several numbers. */
        bool may_be_past_end = number >= gpu_count;
        if (may_be_past_end && !mask.kept.count)
            break;
        if (!try_entry(arena, lab, driver, &mask, text_format(arena, "%zu", number)) &&
            may_be_past_end) {
            mask.left_out.count--;
            break;
        }
    }
    return mask;
}

/* The driver's numbers are not the system's. So the GPUs are named only if those that the driver
 * now lacks are as many as the entries that are left out. */
static const char *gpus_left_out(struct arena *arena, const struct lab *lab,
                                 const struct driver *driver, gpu_list gpus, string_list entries)
{
    const struct driver *masked = same_file_in(lab->now->drivers, driver);
    string_list names = {0};
    FOR_EACH (gpu, gpus)
        if (!driver_offers(lab->now, masked, gpu))
            *LIST_ADD(arena, names) = describe_gpu(arena, gpu);
    if (names.count == entries.count)
        return text_join(arena, names, " and ");
    return text_format(arena, "its GPU number %s", text_join(arena, entries, " and "));
}

static void check_crash(struct arena *arena, struct lab *lab, const struct driver *driver,
                        const struct known_vendor *maker)
{
    gpu_list gpus = gpus_of_maker(arena, lab, maker->vendor);
    if (gpus.count < 2)
        return;
    struct mask mask = find_mask(arena, lab, driver, maker->masks[0], gpus.count);
    if (!mask.kept.count || !mask.left_out.count)
        return;
    const char *quote = quote_driver(arena, lab->now, driver);
    struct change change = {mask.variable, text_join(arena, mask.kept, ",")};
    const char *fix = prescribe(arena, lab, (struct remedy){.changes = {&change, .count = 1}});
    if (!fix)
        return;
    problem_add(
        arena, &lab->listing->problems, PROBLEM_DRIVER_CRASHED,
        text_format(
            arena,
            "Driver %s, from %s, fails as it starts: %s.%s It works when a mask leaves out %s.",
            driver_label(arena, driver), driver_sources(arena, driver), driver->facts.reason, quote,
            gpus_left_out(arena, lab, driver, gpus, mask.left_out)),
        fix);
    lab_note_explained(arena, lab, driver);
}

void check_gpu_masks(struct arena *arena, struct lab *lab)
{
    driver_list drivers = lab->now->drivers;
    FOR_EACH (listed, drivers) {
        const struct driver *driver = same_file_in(lab->now->drivers, listed);
        if (driver && driver->facts.status == DRIVER_CRASHED && maker_with_mask(driver))
            check_crash(arena, lab, driver, maker_with_mask(driver));
    }
}

const char *mask_against_crash(struct arena *arena, struct lab *lab, const struct driver *driver)
{
    const struct known_vendor *maker = driver ? maker_with_mask(driver) : NULL;
    if (!maker || !facts_device_count(&driver->facts) || !lab_variable(arena, lab, maker->masks[0]))
        return NULL;
    struct change unsetting = {maker->masks[0], NULL};
    struct facts facts = lab_probe(arena, lab, driver, (change_list){&unsetting, .count = 1});
    return facts.status == DRIVER_CRASHED ? unsetting.name : NULL;
}
