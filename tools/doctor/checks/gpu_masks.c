/* Reports a driver that crashes on one of several GPUs, with the mask that keeps it off that GPU. A
 * mask is a variable such as ROCR_VISIBLE_DEVICES, which lists the GPUs that a driver may use. */
#include "doctor/checks/gpu_masks.h"

#include "doctor/advice.h"
#include "doctor/checks.h"
#include "doctor/fixes.h"
#include "doctor/missing_gpus.h"

/* The most numbers to try in a mask. They follow the driver's own order of its GPUs and their
 * partitions. */
enum { MOST_NUMBERS = 64 };

struct mask {
    const char *variable;
    string_list kept, left_out; /* the entries tried so far */
    size_t device_count;        /* with the kept entries */
};

/* Returns the vendor of the driver's GPUs, or NULL if the driver has no mask. */
static const struct known_vendor *vendor_with_mask(const struct driver *driver)
{
    const struct known_driver *known = known_driver_of(driver, NULL);
    if (!known || !(known->traits & TRAIT_MAKERS_GPUS))
        return NULL;
    const struct known_vendor *vendor = known_vendor_with_id(vendor_id_of(known->vendor));
    return vendor && vendor->masks ? vendor : NULL;
}

/* Keeps the entry if it adds a device. The entry is tried together with the kept ones, because ROCm
 * skips an old card that is alone, but crashes on it beside a supported one. Returns false if the
 * entry makes no difference, as when there is no such GPU. */
static bool try_entry(struct arena *arena, struct doctor *doctor, const struct driver *driver,
                      struct mask *mask, const char *entry)
{
    string_list entries = mask->kept;
    LIST_UNSHARE(arena, entries);
    *LIST_ADD(arena, entries) = entry;
    struct variable_change change = {mask->variable, text_join(arena, entries, ",")};
    struct facts facts =
        probe_with_changes(arena, doctor, driver, (variable_change_list){&change, .count = 1});
    if (facts_device_count(&facts) <= mask->device_count) {
        *LIST_ADD(arena, mask->left_out) = entry;
        return facts.status == DRIVER_CRASHED;
    }
    mask->kept = entries;
    mask->device_count = facts_device_count(&facts);
    return true;
}

/* Builds the widest mask with which the driver works. A mask that a scheduler has set, or that has
 * several entries, is only narrowed. */
static struct mask find_mask(struct arena *arena, struct doctor *doctor,
                             const struct driver *driver, const char *variable, size_t gpu_count)
{
    struct mask mask = {.variable = variable};
    string_list given = text_split(arena, variable_after_fixes(arena, doctor, variable), ",");
    if (given.count > (doctor->system.is_job ? 0 : 1)) {
        FOR_EACH (entry, given)
            try_entry(arena, doctor, driver, &mask, *entry);
        return mask;
    }
    for (size_t number = 0; number < MOST_NUMBERS; number++) {
        /* A GPU that is split into partitions takes several numbers. */
        bool may_be_past_end = number >= gpu_count;
        if (may_be_past_end && !mask.kept.count)
            break;
        if (!try_entry(arena, doctor, driver, &mask, text_format(arena, "%zu", number)) &&
            may_be_past_end) {
            mask.left_out.count--;
            break;
        }
    }
    return mask;
}

/* Describes the GPUs that the mask leaves out. The driver numbers them differently from the system,
 * so they are named only if the driver now lacks as many GPUs as there are left-out entries. */
static const char *gpus_left_out(struct arena *arena, const struct doctor *doctor,
                                 const struct driver *driver, gpu_list gpus, string_list entries)
{
    const struct driver *masked = find_same_driver(doctor->current->drivers, driver);
    string_list names = {0};
    FOR_EACH (gpu, gpus)
        if (!driver_offers(doctor->current, masked, gpu))
            *LIST_ADD(arena, names) = describe_gpu(arena, gpu);
    if (names.count == entries.count)
        return text_join(arena, names, " and ");
    return text_format(arena, "its GPU number %s", text_join(arena, entries, " and "));
}

static void check_crash(struct arena *arena, struct doctor *doctor, const struct driver *driver,
                        const struct known_vendor *vendor)
{
    gpu_list gpus = gpus_of_vendor(arena, doctor, vendor->vendor);
    if (gpus.count < 2)
        return;
    struct mask mask = find_mask(arena, doctor, driver, vendor->masks[0], gpus.count);
    if (!mask.kept.count || !mask.left_out.count)
        return;
    const char *quote = quote_driver_output(arena, doctor->current, driver);
    struct variable_change change = {mask.variable, text_join(arena, mask.kept, ",")};
    const char *fix = recommend_fix(arena, doctor, (struct fix){.changes = {&change, .count = 1}});
    if (!fix)
        return;
    add_finding(
        arena, doctor->listing, PROBLEM_DRIVER_CRASHED,
        text_format(
            arena,
            "Driver %s, from %s, fails as it starts: %s.%s It works when a mask leaves out %s.",
            driver_label(arena, driver), driver_sources(arena, driver), driver->facts.reason, quote,
            gpus_left_out(arena, doctor, driver, gpus, mask.left_out)),
        fix);
    mark_driver_explained(arena, doctor, driver);
}

void check_gpu_masks(struct arena *arena, struct doctor *doctor)
{
    driver_list drivers = doctor->current->drivers;
    FOR_EACH (listed, drivers) {
        const struct driver *driver = find_same_driver(doctor->current->drivers, listed);
        if (driver && driver->facts.status == DRIVER_CRASHED && vendor_with_mask(driver))
            check_crash(arena, doctor, driver, vendor_with_mask(driver));
    }
}

const char *mask_that_prevents_crash(struct arena *arena, struct doctor *doctor,
                                     const struct driver *driver)
{
    const struct known_vendor *vendor = driver ? vendor_with_mask(driver) : NULL;
    if (!vendor || !facts_device_count(&driver->facts) ||
        !variable_after_fixes(arena, doctor, vendor->masks[0]))
        return NULL;
    struct variable_change unset = {vendor->masks[0], NULL};
    struct facts facts =
        probe_with_changes(arena, doctor, driver, (variable_change_list){&unset, .count = 1});
    return facts.status == DRIVER_CRASHED ? unset.name : NULL;
}
