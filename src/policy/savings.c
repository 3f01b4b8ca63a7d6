#include "policy/savings.h"

#include "policy/offers.h"
#include "policy/order.h"

/* Whether the rule picks a device by its position among the others. */
static bool counts_devices(const struct rule *rule)
{
    FOR_EACH (selector, rule->selectors)
        if (selector->picks || selector_has(selector, TERM_SYSTEM))
            return true;
    return false;
}

static bool hides_gpu_of_any_kind(const struct rules *rules, struct candidate expected,
                                  struct ranked_device *why)
{
    const struct adapter *gpu = &expected.identity;
    expected.kind = KIND_IGFX;
    if (!is_known_as_discrete(gpu) && !rules_exclude(rules, expected, why))
        return false;
    expected.kind = KIND_DGFX;
    return (gpu->isa && is_integrated_by_name(expected.vendor, gpu->isa)) ||
           rules_exclude(rules, expected, why);
}

/* If the desktop chose a GPU for this launch, only the ranking finds out which, so the rules must
 * hide this GPU either way. */
static bool hides_gpu(const struct rules *rules, struct candidate expected,
                      struct ranked_device *why)
{
    struct candidate chosen = expected;
    chosen.offloaded = true;
    return (!rules->offload.selectors.count || hides_gpu_of_any_kind(rules, chosen, why)) &&
           hides_gpu_of_any_kind(rules, expected, why);
}

bool rules_hide_all_it_offers(const struct rules *rules, const struct driver *driver,
                              adapter_list all_gpus, struct ranked_device *why)
{
    if (!rules_may_hide(rules) || !driver_has_trait(driver, NULL, TRAIT_MAKERS_GPUS))
        return false;
    /* A device that the `only` rule removes still affects the positions that `prefer` and `hide`
     * count. So if they count, `only` must not keep the driver closed. */
    struct rules effective = *rules;
    if (counts_devices(&rules->prefer) || counts_devices(&rules->hide))
        effective.only = (struct rule){0};

    enum vendor maker = known_driver_of(driver, NULL)->vendor;
    struct candidate expected = {driver, .vendor = maker, .is_expected = true};
    bool has_gpu = false, has_current_kernel_driver = false;
    FOR_EACH (gpu, all_gpus) {
        if (classify_vendor_id(gpu->vendor_id) != maker)
            continue;
        expected.identity = *gpu;
        if (!hides_gpu(&effective, expected, why))
            return false;
        has_gpu = true;
        has_current_kernel_driver |= gpu->isa != NULL;
    }
    /* If the system lists no GPU of this maker, assume that the driver could offer any of them. */
    expected.identity = (struct adapter){.vendor_id = vendor_id_of(maker)};
    if (!has_gpu && !hides_gpu(&effective, expected, why))
        return false;
    expected.kind = KIND_CPU;
    return !driver_has_trait(driver, NULL, TRAIT_ONCE_HAD_CPU) || has_current_kernel_driver ||
           rules_exclude(&effective, expected, why);
}

static size_t platform_count(const driver_list *drivers)
{
    size_t count = 0;
    FOR_EACH (driver, *drivers)
        count += driver->facts.platforms.count;
    return count;
}

bool is_listed_last(const struct driver *driver, const driver_list *drivers)
{
    const struct platform *platform = driver->facts.platforms.items;
    return driver_has_trait(driver, platform, TRAIT_STARTS_THREADS) &&
           (driver_has_trait(driver, platform, TRAIT_USUALLY_CPU) || platform_count(drivers) == 1);
}

struct driver *driver_to_list_later(const driver_list *drivers)
{
    struct driver *found = NULL;
    size_t platforms = 0;
    FOR_EACH (driver, *drivers)
        if (driver->facts.platforms.count && is_listed_last(driver, drivers)) {
            found = driver;
            platforms += driver->facts.platforms.count;
        }
    return platforms == 1 ? found : NULL;
}

/* Whether the driver's names alone show that the rules keep all of its devices. */
static bool keeps_all_devices(const struct candidate *unlisted, const struct rules *rules)
{
    FOR_EACH (selector, rules->only.selectors)
        if (selector->picks && selector_match(selector, unlisted))
            return false;
    return !rule_match(&rules->hide, unlisted, MATCH_MAYBE) &&
           (!rules->only.selectors.count || rule_match(&rules->only, unlisted, MATCH_YES));
}

/* Whether the unlisted driver's devices would come before the other device. This is only for an
 * order that ignores hardware. There the driver and its platform decide, so a copy of the other
 * device can stand in for the devices that are not known yet. */
static bool comes_before(const struct driver *driver, const struct ranked_device *other)
{
    struct driver listed = *driver;
    listed.lists_later = false;
    struct ranked_device own = *other;
    own.candidate.driver = &listed;
    own.candidate.platform = driver->facts.platforms.items;
    return order_across_platforms(&own, other) < 0;
}

static bool has_maker(unsigned makers, enum vendor maker)
{
    return makers & 1U << maker;
}

struct offered_gpus {
    const struct driver *except;
    const struct ranking *ranking;
    unsigned closed_makers;
    size_t count;
};

static void count_offered_gpus(struct arena *scratch, void *context)
{
    struct offered_gpus *offered = context;
    struct offers offers = {0};
    const ranked_list lists[] = {offered->ranking->devices, offered->ranking->hidden};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (ranked, lists[i])
            if (ranked->candidate.driver != offered->except &&
                !has_maker(offered->closed_makers, ranked->candidate.vendor))
                offers_add(scratch, &offers, &ranked->candidate);
    offered->count = offers.known_makers_gpus;
}

/* GPUs of unknown makers are not counted, since no OpenCL driver runs on the display chips of
 * servers and virtual machines. Nor are those of a maker whose driver is kept closed, since
 * programs cannot see which GPUs it offers. */
static bool others_offer_every_gpu(const struct driver *driver, const struct ranking *ranking,
                                   adapter_list adapters, unsigned closed_makers)
{
    size_t gpus = 0;
    FOR_EACH (gpu, adapters) {
        enum vendor maker = classify_vendor_id(gpu->vendor_id);
        if (maker != VENDOR_OTHER && !has_maker(closed_makers, maker))
            gpus++;
    }
    struct offered_gpus offered = {driver, ranking, .closed_makers = closed_makers};
    return !gpus || (arena_try_scratch(count_offered_gpus, &offered) && offered.count >= gpus);
}

bool can_list_later(const struct driver *driver, const struct ranking *ranking,
                    adapter_list adapters, unsigned closed_makers, const struct rules *rules)
{
    const struct candidate unlisted = {.driver = driver};
    if (!keeps_all_devices(&unlisted, rules))
        return false;
    bool has_other_devices = false;
    FOR_EACH (ranked, ranking->devices) {
        const struct candidate *other = &ranked->candidate;
        if (other->driver == driver)
            continue;
        if (other->driver->priority < driver->priority)
            return false;
        if (rules->ignore_hardware ? comes_before(driver, ranked) : !is_gpu(other->kind))
            return false;
        has_other_devices = true;
    }
    if (!has_other_devices)
        return true;
    if (rule_match(&rules->prefer, &unlisted, MATCH_MAYBE) || rules->only.selectors.count)
        return false;
    return rules->ignore_hardware ||
           others_offer_every_gpu(driver, ranking, adapters, closed_makers);
}
