#include "policy/rank.h"

#include "base/pattern.h"
#include "policy/order.h"

#include <stdlib.h>
#include <string.h>

/* Within `system`, the adapters come in DXGI's order. */
static uint64_t position_in(const struct rule *rule, const struct selector *selector,
                            const struct device *device)
{
    if (!selector)
        return UINT64_MAX;
    uint64_t position = (uint64_t)(selector - rule->selectors.items) << 32;
    return position + (device && selector_has(selector, TERM_SYSTEM) ? device->adapter_number : 0);
}

static struct place place_of(struct subject subject, const struct rules *rules)
{
    struct place place = {.subject = subject};
    place.preferred_by = rule_match(&rules->prefer, &subject, MATCH_YES);
    place.prefer_position = position_in(&rules->prefer, place.preferred_by, subject.device);
    place.hidden_by = rule_match(&rules->hide, &subject, MATCH_YES);
    if (place.hidden_by)
        place.fate = HIDDEN_BY_HIDE;
    if (subject.device && !rules->ignore_hardware)
        order_set_hardware_keys(&place);
    return place;
}

static place_list every_place(struct arena *arena, const driver_list *drivers,
                              const struct rules *rules)
{
    place_list places = {0};
    FOR_EACH (driver, *drivers)
        FOR_EACH (platform, driver->facts.platforms) {
            struct subject subject = {.driver = driver, .platform = platform};
            if (!platform->devices.count)
                *LIST_ADD(arena, places) = place_of(subject, rules);
            FOR_EACH (device, platform->devices) {
                subject.device = device;
                *LIST_ADD(arena, places) = place_of(subject, rules);
            }
        }
    return places;
}

/* Expects places in order, since `best` is the first that matches. */
static void keep_only(place_list *places, const struct rule *only)
{
    FOR_EACH (selector, only->selectors)
        FOR_EACH (place, *places) {
            if (place->fate != SHOWN || !place->subject.device ||
                selector_match(selector, &place->subject) != MATCH_YES)
                continue;
            if (!place->kept_by) {
                place->kept_by = selector;
                place->only_position = position_in(only, selector, place->subject.device);
            }
            if (selector_has(selector, TERM_BEST))
                break;
        }
    FOR_EACH (place, *places)
        if (place->fate == SHOWN && !place->kept_by)
            place->fate = HIDDEN_BY_ONLY;
}

/* Unrelated drivers that double as a loader (clvk, Mali) share the loader's SONAME. */
static bool are_two_builds(const struct driver *a, const struct driver *b)
{
    return a != b && *a->facts.soname && strcmp(a->facts.soname, b->facts.soname) == 0 &&
           !text_starts_with(a->facts.soname, "libOpenCL");
}

/* One platform may put several devices at an address (tiles, MIG) or omit the domain (AMD). */
static bool are_duplicates(const struct subject *a, const struct subject *b)
{
    return a->device && b->device && a->platform != b->platform && a->device->pci.known &&
           order_by_pci(&a->device->pci, &b->device->pci) == 0;
}

/* Expects places in order: a place yields only to a better one that is itself shown. */
static void drop_repeats(place_list *places, const struct rule *hide)
{
    FOR_EACH (place, *places) {
        for (struct place *better = places->items; better < place && place->fate == SHOWN;
             better++) {
            if (better->fate != SHOWN)
                continue;
            if (are_two_builds(better->subject.driver, place->subject.driver)) {
                place->fate = HIDDEN_BY_OTHER_BUILD;
                place->other_build = better->subject.driver;
            }
            place->subject.duplicate |= are_duplicates(&better->subject, &place->subject);
        }
        if (place->fate == SHOWN && place->subject.duplicate &&
            (place->hidden_by = rule_match(hide, &place->subject, MATCH_YES)))
            place->fate = HIDDEN_BY_HIDE;
    }
}

static struct ranked_platform *platform_for(struct arena *arena, struct ranking *ranking,
                                            const struct subject *subject)
{
    FOR_EACH (ranked, ranking->platforms)
        if (ranked->platform == subject->platform)
            return ranked;
    struct ranked_platform *ranked = LIST_ADD(arena, ranking->platforms);
    ranked->driver = subject->driver;
    ranked->platform = subject->platform;
    return ranked;
}

/* A platform ranks as its best device. Its devices keep the places that they won among all the
 * others, but take them in the platform's own order. */
static struct ranking group_by_platform(struct arena *arena, place_list places)
{
    struct ranking ranking = {0};
    FOR_EACH (place, places) {
        if (place->fate != SHOWN) {
            *LIST_ADD(arena, ranking.hidden) = *place;
            continue;
        }
        struct ranked_platform *ranked = platform_for(arena, &ranking, &place->subject);
        if (place->subject.device) {
            *LIST_ADD(arena, ranked->devices) = *place;
            *LIST_ADD(arena, ranking.devices) = *place;
        }
    }
    FOR_EACH (ranked, ranking.platforms) {
        LIST_SORT(ranked->devices, order_within_platform);
        size_t taken = 0;
        FOR_EACH (place, ranking.devices)
            if (place->subject.platform == ranked->platform)
                *place = ranked->devices.items[taken++];
    }
    return ranking;
}

/* Puts the shown devices in the order that programs see, ahead of the hidden places. */
static place_list as_programs_see(struct arena *arena, place_list places)
{
    struct ranking ranking = group_by_platform(arena, places);
    FOR_EACH (place, places)
        if (place->fate != SHOWN || !place->subject.device)
            *LIST_ADD(arena, ranking.devices) = *place;
    return ranking.devices;
}

struct ranking rank(struct arena *arena, const driver_list *drivers, const struct rules *rules)
{
    place_list places = every_place(arena, drivers, rules);
    LIST_SORT(places, order_across_platforms);
    if (rules->only.selectors.count) {
        places = as_programs_see(arena, places);
        keep_only(&places, &rules->only);
        LIST_SORT(places, order_across_platforms);
    }
    drop_repeats(&places, &rules->hide);
    return group_by_platform(arena, places);
}

place_list ranking_select(struct arena *arena, const struct ranking *ranking,
                          const struct rule *rule)
{
    place_list candidates = {0}, selected = {0};
    FOR_EACH (place, ranking->devices)
        LIST_ADD(arena, candidates)->subject = place->subject;
    keep_only(&candidates, rule);
    FOR_EACH (place, candidates) {
        if (place->fate != SHOWN)
            continue;
        /* An insertion sort, because equals must stay in rank order. */
        struct place *slot = LIST_ADD(arena, selected);
        for (; slot > selected.items && slot[-1].only_position > place->only_position; slot--)
            *slot = slot[-1];
        *slot = *place;
    }
    return selected;
}

bool rules_exclude(const struct rules *rules, const struct driver *driver, struct place *why)
{
    *why = place_of((struct subject){.driver = driver}, rules);
    if (why->fate == SHOWN && rules->only.selectors.count &&
        !rule_match(&rules->only, &why->subject, MATCH_MAYBE))
        why->fate = HIDDEN_BY_ONLY;
    return why->fate != SHOWN;
}

place_list rank_unopened(struct arena *arena, const driver_list *drivers, const struct rules *rules)
{
    place_list places = {0};
    FOR_EACH (driver, *drivers) {
        struct place place = place_of((struct subject){.driver = driver}, rules);
        const struct selector *kept_by = rule_match(&rules->only, &place.subject, MATCH_YES);
        place.only_position = position_in(&rules->only, kept_by, NULL);
        *LIST_ADD(arena, places) = place;
    }
    LIST_SORT(places, order_across_platforms);
    return places;
}
