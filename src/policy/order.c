#include "policy/order.h"

#include "base/pattern.h"

#include <string.h>

/* Returns from the enclosing function if the comparison is not a tie. */
#define DECIDE_BY(comparison)                                                                      \
    do {                                                                                           \
        int order = (comparison);                                                                  \
        if (order)                                                                                 \
            return order;                                                                          \
    } while (0)

/* Windows applies the setting by making the chosen GPU the program's first adapter. */
static unsigned preference_key(enum gpu_preference preference, const struct candidate *candidate)
{
    enum kind kind = candidate->kind;
    bool first = candidate->identity.dxgi_number == 1;
    bool met = (preference == GPU_SPECIFIC && first && is_gpu(kind)) ||
               (preference == GPU_POWER_SAVING && kind == KIND_IGFX) ||
               (preference == GPU_HIGH_PERFORMANCE && kind == KIND_DGFX);
    if (!met)
        return PREFERENCE_UNMET;
    return first ? PREFERENCE_FIRST_ADAPTER : PREFERENCE_MET;
}

void order_set_hardware_keys(struct ranked_device *ranked, const struct rules *rules)
{
    static const unsigned direct_class[] = {[KIND_DGFX] = 0,
                                            [KIND_IGFX] = 1,
                                            [KIND_CPU] = 4,
                                            [KIND_ACCELERATOR] = 5,
                                            [KIND_SOFTWARE] = 6};
    enum { INDIRECT_GPU_STEP = 2 };
    const struct candidate *candidate = &ranked->candidate;
    bool indirect = driver_has_trait(candidate->driver, candidate->platform, TRAIT_INDIRECT);
    enum kind kind = candidate->kind;
    ranked->class = direct_class[kind] + (is_gpu(kind) && indirect ? INDIRECT_GPU_STEP : 0);
    ranked->third_party_driver =
        !platform_is_from_device_maker(candidate->platform, candidate->device);
    ranked->pci = candidate->identity.pci;
    ranked->borrowed = candidate->borrowed;
    ranked->preference = preference_key(rules->gpu_preference, candidate);
}

static int by_rules(const struct ranked_device *a, const struct ranked_device *b)
{
    DECIDE_BY(COMPARE(a->prefer_position, b->prefer_position));
    return COMPARE(a->only_position, b->only_position);
}

static int by_class(const struct ranked_device *a, const struct ranked_device *b)
{
    DECIDE_BY(COMPARE(a->preference, b->preference));
    return COMPARE(a->class, b->class);
}

static int by_hardware(const struct ranked_device *a, const struct ranked_device *b)
{
    DECIDE_BY(COMPARE(a->third_party_driver, b->third_party_driver));
    DECIDE_BY(pci_address_compare(&a->pci, &b->pci));
    return COMPARE(a->borrowed, b->borrowed);
}

/* Compares file names. Of two builds of one library, the one with the higher version in its name
 * comes first, as libpocl.so.2.15.0 comes before libpocl.so.2.10.0. */
static int by_file_names(const char *a, const char *b)
{
    size_t stem = strcspn(a, "."), other_stem = strcspn(b, ".");
    DECIDE_BY(strncmp(a, b, stem < other_stem ? stem : other_stem));
    DECIDE_BY(COMPARE(stem, other_stem));
    return text_compare_versions(b + stem, a + stem);
}

/* Either both candidates have a device or neither has, and the same holds for their platforms. */
static int by_names(const struct candidate *a, const struct candidate *b)
{
    if (a->platform)
        DECIDE_BY(strcmp(a->platform->name, b->platform->name));
    else
        DECIDE_BY(by_file_names(text_file_name(a->driver->real_path),
                                text_file_name(b->driver->real_path)));
    if (a->device) {
        DECIDE_BY(text_compare_versions(b->device->driver_version, a->device->driver_version));
        DECIDE_BY(strcmp(a->device->name, b->device->name));
    }
    return strcmp(a->driver->real_path, b->driver->real_path);
}

/* Within one driver, the pointers into its arrays are in the order in which it listed them. */
static int by_drivers_own_order(const struct candidate *a, const struct candidate *b)
{
    DECIDE_BY(COMPARE((uintptr_t)a->platform, (uintptr_t)b->platform));
    return COMPARE((uintptr_t)a->device, (uintptr_t)b->device);
}

/* A driver that lists its devices later has a fixed tier, whether or not it has any devices. */
static unsigned tier_of(const struct candidate *candidate)
{
    enum { WITH_DEVICES, LISTS_LATER, EMPTY };
    if (candidate->driver->lists_later)
        return LISTS_LATER;
    return candidate->device ? WITH_DEVICES : EMPTY;
}

int order_across_platforms(const void *left, const void *right)
{
    const struct ranked_device *a = left, *b = right;
    DECIDE_BY(COMPARE(tier_of(&a->candidate), tier_of(&b->candidate)));
    DECIDE_BY(COMPARE(!a->candidate.device, !b->candidate.device));
    DECIDE_BY(by_rules(a, b));
    DECIDE_BY(COMPARE(b->candidate.driver->priority, a->candidate.driver->priority));
    DECIDE_BY(by_class(a, b));
    DECIDE_BY(COMPARE(a->candidate.driver->listed_position, b->candidate.driver->listed_position));
    DECIDE_BY(by_hardware(a, b));
    DECIDE_BY(COMPARE(b->candidate.driver->programs_own, a->candidate.driver->programs_own));
    DECIDE_BY(by_names(&a->candidate, &b->candidate));
    return by_drivers_own_order(&a->candidate, &b->candidate);
}

int order_within_platform(const void *left, const void *right)
{
    const struct ranked_device *a = left, *b = right;
    DECIDE_BY(by_rules(a, b));
    DECIDE_BY(by_class(a, b));
    DECIDE_BY(COMPARE(a->borrowed, b->borrowed));
    return by_drivers_own_order(&a->candidate, &b->candidate);
}
