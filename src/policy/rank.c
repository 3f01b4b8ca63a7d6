#include "policy/rank.h"

#include "policy/builds.h"
#include "policy/identity.h"
#include "policy/offers.h"
#include "policy/order.h"
#include "policy/pick.h"

#include <stdlib.h>

/* Returns the sort key for the selector that matched. Within `system`, it follows DXGI's order. */
static uint64_t position_in(const struct rule *rule, const struct selector *selector,
                            const struct candidate *candidate)
{
    if (!selector)
        return UINT64_MAX;
    uint64_t position = (uint64_t)(selector - rule->selectors.items) << 32;
    return position + (selector_has(selector, TERM_SYSTEM) ? candidate->identity.dxgi_number : 0);
}

static struct ranked_device ranked_for(struct candidate candidate, const struct rules *rules)
{
    struct ranked_device ranked = {.candidate = candidate, .preference = PREFERENCE_UNMET};
    if (candidate.device && !rules->ignore_hardware)
        order_set_hardware_keys(&ranked, rules);
    return ranked;
}

static void apply_prefer(struct ranked_device *ranked, const struct rule *prefer)
{
    ranked->preferred_by = rule_match(prefer, &ranked->candidate, MATCH_YES);
    ranked->prefer_position = position_in(prefer, ranked->preferred_by, &ranked->candidate);
}

/* Applies `hide`, skipping the selectors that have not picked their device yet. An unidentified
 * device is hidden if it may match. */
static void apply_hide(struct ranked_device *ranked, const struct rule *hide)
{
    enum match least = ranked->candidate.device ? MATCH_MAYBE : MATCH_YES;
    FOR_EACH (selector, hide->selectors)
        if (ranked->visibility == SHOWN && !selector->picks &&
            selector_match(selector, &ranked->candidate) >= least) {
            ranked->visibility = HIDDEN_BY_HIDE;
            ranked->hidden_by = selector;
        }
}

static void apply_only(struct ranked_device *ranked, const struct rule *only)
{
    if (ranked->visibility != SHOWN)
        return;
    const struct candidate *candidate = &ranked->candidate;
    bool may_have_devices = candidate->device || candidate->driver->lists_later;
    ranked->kept_by = may_have_devices ? rule_match(only, candidate, MATCH_YES) : NULL;
    if (ranked->kept_by)
        ranked->only_position = position_in(only, ranked->kept_by, &ranked->candidate);
    else
        ranked->visibility = HIDDEN_BY_ONLY;
}

/* Hides duplicates and redundant builds. The list must be sorted, because a device is hidden only
 * in favour of a better one that is itself shown. */
static void hide_duplicates(struct arena *arena, ranked_list *list, const struct rule *hide)
{
    struct offers offers = {0};
    struct builds builds = {0};
    FOR_EACH (ranked, *list) {
        struct candidate *candidate = &ranked->candidate;
        if (ranked->visibility != SHOWN)
            continue;
        ranked->other_build = better_build(&builds, candidate);
        if (ranked->other_build)
            ranked->visibility = HIDDEN_BY_OTHER_BUILD;
        candidate->duplicate = is_offered_already(arena, &offers, candidate);
        if (candidate->duplicate)
            apply_hide(ranked, hide);
        if (ranked->visibility != SHOWN)
            continue;
        offers_add(arena, &offers, candidate);
        builds_add(arena, &builds, candidate->driver);
    }
}

static void keep_prior_answers(ranked_list *list)
{
    FOR_EACH (ranked, *list) {
        const struct device *device = ranked->candidate.device;
        if (device && device->prior_answer != NOT_ANSWERED)
            ranked->visibility = device->prior_answer == WAS_SHOWN ? SHOWN : HIDDEN_BEFORE;
    }
}

/* A ranked device is large, so lists are sorted as pointers and then copied once. */
typedef LIST(const struct ranked_device *) pointer_list;

struct platform_group {
    const struct candidate *best;
    pointer_list devices;
    size_t placed;
};

typedef LIST(struct platform_group *) group_list;

static ranked_list with_room_for(struct arena *arena, size_t count)
{
    return (ranked_list){arena_alloc(arena, count, sizeof(struct ranked_device)),
                         .capacity = count};
}

static pointer_list pointers_into(struct arena *arena, ranked_list list)
{
    pointer_list pointers = {0};
    FOR_EACH (ranked, list)
        *LIST_ADD(arena, pointers) = ranked;
    return pointers;
}

static ranked_list copy_of(struct arena *arena, pointer_list pointers)
{
    ranked_list list = with_room_for(arena, pointers.count);
    FOR_EACH (ranked, pointers)
        *LIST_ADD(arena, list) = **ranked;
    return list;
}

static int across_platforms(const void *left, const void *right)
{
    return order_across_platforms(*(const struct ranked_device *const *)left,
                                  *(const struct ranked_device *const *)right);
}

static int within_platform(const void *left, const void *right)
{
    return order_within_platform(*(const struct ranked_device *const *)left,
                                 *(const struct ranked_device *const *)right);
}

/* Returns the shown devices of a sorted list, and groups them by platform. A platform ranks as its
 * best device does. Its devices keep the positions that they have among all devices, but fill those
 * positions in the order of order_within_platform. */
static pointer_list group_by_platform(struct arena *arena, pointer_list sorted, group_list *groups)
{
    struct map by_platform = {0};
    group_list positions = {0};
    FOR_EACH (ranked, sorted) {
        const struct candidate *candidate = &(*ranked)->candidate;
        if ((*ranked)->visibility != SHOWN)
            continue;
        struct platform_group *group =
            map_get(arena, &by_platform, MAP_KEY((uintptr_t)candidate->platform), sizeof *group);
        if (!group->best) {
            group->best = candidate;
            *LIST_ADD(arena, *groups) = group;
        }
        if (candidate->device) {
            *LIST_ADD(arena, group->devices) = *ranked;
            *LIST_ADD(arena, positions) = group;
        }
    }
    FOR_EACH (group, *groups)
        LIST_SORT((*group)->devices, within_platform);
    pointer_list shown = {0};
    FOR_EACH (group, positions)
        *LIST_ADD(arena, shown) = (*group)->devices.items[(*group)->placed++];
    return shown;
}

/* Returns a sorted copy. The shown devices come first, in the order that programs would see. */
static ranked_list in_order(struct arena *arena, ranked_list list)
{
    pointer_list sorted = pointers_into(arena, list);
    LIST_SORT(sorted, across_platforms);
    pointer_list ordered = group_by_platform(arena, sorted, &(group_list){0});
    FOR_EACH (ranked, sorted)
        if ((*ranked)->visibility != SHOWN || !(*ranked)->candidate.device)
            *LIST_ADD(arena, ordered) = *ranked;
    return copy_of(arena, ordered);
}

static struct ranking ranking_of(struct arena *arena, ranked_list sorted)
{
    group_list groups = {0};
    struct ranking ranking = {
        .devices = copy_of(arena, group_by_platform(arena, pointers_into(arena, sorted), &groups))};
    FOR_EACH (group, groups)
        *LIST_ADD(arena, ranking.platforms) = (struct ranked_platform){
            (*group)->best->driver, (*group)->best->platform, copy_of(arena, (*group)->devices)};
    FOR_EACH (ranked, sorted)
        if (ranked->visibility != SHOWN)
            *LIST_ADD(arena, ranking.hidden) = *ranked;
    return ranking;
}

static void mark_offloaded(struct arena *arena, ranked_list list, const struct rules *rules)
{
    ranked_list chosen = ranking_select(arena, in_order(arena, list), &rules->offload, rules);
    FOR_EACH (ranked, list)
        ranked->candidate.offloaded =
            chosen.count && (ranked->candidate.device == chosen.items[0].candidate.device ||
                             same_gpu(&ranked->candidate, &chosen.items[0].candidate) == MATCH_YES);
}

static ranked_list hide_devices(struct arena *arena, ranked_list list, const struct rules *rules)
{
    FOR_EACH (ranked, list)
        apply_hide(ranked, &rules->hide);
    list = in_order(arena, list);
    struct rule picked =
        rule_with_picks(arena, &rules->hide, RULE_HIDE, &(struct pick_lists){list, .rules = rules});
    FOR_EACH (ranked, list)
        apply_hide(ranked, &picked);
    return list;
}

struct ranking rank(struct arena *arena, candidate_list candidates, const struct rules *rules)
{
    ranked_list list = with_room_for(arena, candidates.count);
    FOR_EACH (candidate, candidates)
        *LIST_ADD(arena, list) = ranked_for(*candidate, rules);
    if (rules->offload.selectors.count)
        mark_offloaded(arena, list, rules);
    if (rules->hide.selectors.count)
        list = hide_devices(arena, list, rules);

    list = in_order(arena, list);
    struct pick_lists lists = {list, list, rules};
    if (rules->prefer.selectors.count) {
        struct rule prefer = rule_with_picks(arena, &rules->prefer, RULE_PREFER, &lists);
        FOR_EACH (ranked, list)
            apply_prefer(ranked, &prefer);
        list = lists.preferred = in_order(arena, list);
    }
    if (rules->only.selectors.count) {
        struct rule only = rule_with_picks(arena, &rules->only, RULE_ONLY, &lists);
        FOR_EACH (ranked, list)
            apply_only(ranked, &only);
        list = in_order(arena, list);
    }
    hide_duplicates(arena, &list, &rules->hide);
    keep_prior_answers(&list);
    return ranking_of(arena, list);
}

/* The pointers are into one sorted list, so comparing them keeps ties in rank order. */
static int by_only_position(const void *left, const void *right)
{
    const struct ranked_device *a = *(const struct ranked_device *const *)left,
                               *b = *(const struct ranked_device *const *)right;
    int order = COMPARE(a->only_position, b->only_position);
    return order ? order : COMPARE(a, b);
}

ranked_list ranking_select(struct arena *arena, ranked_list devices, const struct rule *rule,
                           const struct rules *rules)
{
    ranked_list plain = devices;
    LIST_UNSHARE(arena, plain);
    FOR_EACH (ranked, plain)
        ranked->prefer_position = ranked->only_position = 0;
    struct rule picked = rule_with_picks(
        arena, rule, RULE_ONLY, &(struct pick_lists){in_order(arena, plain), devices, rules});
    pointer_list kept = {0};
    FOR_EACH (ranked, plain) {
        apply_only(ranked, &picked);
        if (ranked->visibility == SHOWN)
            *LIST_ADD(arena, kept) = ranked;
    }
    LIST_SORT(kept, by_only_position);
    return copy_of(arena, kept);
}

bool rules_exclude(const struct rules *rules, struct candidate unopened, struct ranked_device *why)
{
    *why = ranked_for(unopened, rules);
    apply_hide(why, &rules->hide);
    if (why->visibility == SHOWN && rules->only.selectors.count &&
        !rule_match(&rules->only, &why->candidate, MATCH_MAYBE))
        why->visibility = HIDDEN_BY_ONLY;
    return why->visibility != SHOWN;
}

/* Estimates an unopened driver's position under a rule. That is the position of the first selector
 * that names the driver, or that may match the kind of device which a maker's own driver offers. */
static uint64_t likely_position(const struct rule *rule, const struct driver *driver)
{
    const struct candidate unopened = {.driver = driver};
    uint64_t best = position_in(rule, rule_match(rule, &unopened, MATCH_YES), &unopened);
    const struct known_driver *known = known_driver_of(driver, NULL);
    if (!known || known->vendor == VENDOR_OTHER)
        return best;
    static const enum kind kinds[] = {KIND_DGFX, KIND_IGFX, KIND_CPU};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (is_gpu(kinds[i]) != driver_has_trait(driver, NULL, TRAIT_MAKERS_GPUS))
            continue;
        struct candidate expected = {driver, .kind = kinds[i], .vendor = known->vendor,
                                     .identity.vendor_id = vendor_id_of(known->vendor),
                                     .is_expected = true};
        uint64_t position = position_in(rule, rule_match(rule, &expected, MATCH_MAYBE), &expected);
        best = position < best ? position : best;
    }
    return best;
}

ranked_list rank_unopened(struct arena *arena, const driver_list *drivers,
                          const struct rules *rules)
{
    ranked_list list = {0};
    FOR_EACH (driver, *drivers) {
        struct ranked_device ranked = ranked_for((struct candidate){.driver = driver}, rules);
        ranked.prefer_position = likely_position(&rules->prefer, driver);
        ranked.only_position = likely_position(&rules->only, driver);
        *LIST_ADD(arena, list) = ranked;
    }
    LIST_SORT(list, order_across_platforms);
    return list;
}
