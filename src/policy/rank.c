#include "policy/rank.h"

#include "policy/builds.h"
#include "policy/identity.h"
#include "policy/offers.h"
#include "policy/order.h"
#include "policy/pick.h"

#include <stdlib.h>

/* Within `system`, the adapters come in DXGI's order. */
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

/* Passes over the selectors that have yet to pick their device. Hides a twin that may be meant. */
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

/* Expects a sorted list: a device yields only to a better one that is itself shown. */
static void drop_repeats(struct arena *arena, ranked_list *list, const struct rule *hide)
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

/* positions holds each platform's index in the ranking, plus one. */
static size_t platform_index(struct arena *arena, struct ranking *ranking, struct map *positions,
                             const struct candidate *candidate)
{
    size_t *position =
        map_get(arena, positions, MAP_KEY((uintptr_t)candidate->platform), sizeof *position);
    if (!*position) {
        *LIST_ADD(arena, ranking->platforms) =
            (struct ranked_platform){candidate->driver, .platform = candidate->platform};
        *position = ranking->platforms.count;
    }
    return *position - 1;
}

/* A platform ranks as its best device. Its devices keep the positions that they won among all the
 * others, but take them in the platform's own order. */
static struct ranking group_by_platform(struct arena *arena, ranked_list list)
{
    struct ranking ranking = {0};
    struct map positions = {0};
    FOR_EACH (ranked, list) {
        if (ranked->visibility != SHOWN) {
            *LIST_ADD(arena, ranking.hidden) = *ranked;
            continue;
        }
        size_t index = platform_index(arena, &ranking, &positions, &ranked->candidate);
        if (ranked->candidate.device) {
            *LIST_ADD(arena, ranking.platforms.items[index].devices) = *ranked;
            *LIST_ADD(arena, ranking.devices) = *ranked;
        }
    }
    FOR_EACH (ranked_platform, ranking.platforms)
        LIST_SORT(ranked_platform->devices, order_within_platform);
    size_t *taken = arena_alloc(arena, ranking.platforms.count, sizeof *taken);
    FOR_EACH (ranked, ranking.devices) {
        size_t index = platform_index(arena, &ranking, &positions, &ranked->candidate);
        *ranked = ranking.platforms.items[index].devices.items[taken[index]++];
    }
    return ranking;
}

/* A sorted copy, with the shown devices as programs would see them, ahead of all the rest. */
static ranked_list in_order(struct arena *arena, ranked_list list)
{
    LIST_UNSHARE(arena, list);
    LIST_SORT(list, order_across_platforms);
    struct ranking ranking = group_by_platform(arena, list);
    FOR_EACH (ranked, list)
        if (ranked->visibility != SHOWN || !ranked->candidate.device)
            *LIST_ADD(arena, ranking.devices) = *ranked;
    return ranking.devices;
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
        rule_with_picks(arena, &rules->hide, RULE_HIDE,
                        &(struct pick_lists){list, .local_rank = rules->local_rank});
    FOR_EACH (ranked, list)
        apply_hide(ranked, &picked);
    return list;
}

struct ranking rank(struct arena *arena, candidate_list candidates, const struct rules *rules)
{
    ranked_list list = {0};
    FOR_EACH (candidate, candidates)
        *LIST_ADD(arena, list) = ranked_for(*candidate, rules);
    if (rules->offload.selectors.count)
        mark_offloaded(arena, list, rules);
    if (rules->hide.selectors.count)
        list = hide_devices(arena, list, rules);

    list = in_order(arena, list);
    struct pick_lists lists = {list, list, rules->local_rank};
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
    drop_repeats(arena, &list, &rules->hide);
    keep_prior_answers(&list);
    return group_by_platform(arena, list);
}

/* Over pointers into one sorted list, so that equals stay in rank order. */
static int by_only_position(const void *left, const void *right)
{
    const struct ranked_device *a = *(struct ranked_device *const *)left,
                               *b = *(struct ranked_device *const *)right;
    int order = COMPARE(a->only_position, b->only_position);
    return order ? order : COMPARE(a, b);
}

ranked_list ranking_select(struct arena *arena, ranked_list devices, const struct rule *rule,
                           const struct rules *rules)
{
    ranked_list plain = devices, selected = {0};
    LIST_UNSHARE(arena, plain);
    FOR_EACH (ranked, plain)
        ranked->prefer_position = ranked->only_position = 0;
    struct rule picked =
        rule_with_picks(arena, rule, RULE_ONLY,
                        &(struct pick_lists){in_order(arena, plain), devices, rules->local_rank});
    LIST(struct ranked_device *) kept = {0};
    FOR_EACH (ranked, plain) {
        apply_only(ranked, &picked);
        if (ranked->visibility == SHOWN)
            *LIST_ADD(arena, kept) = ranked;
    }
    LIST_SORT(kept, by_only_position);
    FOR_EACH (ranked, kept)
        *LIST_ADD(arena, selected) = **ranked;
    return selected;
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

ranked_list rank_unopened(struct arena *arena, const driver_list *drivers,
                          const struct rules *rules)
{
    ranked_list list = {0};
    FOR_EACH (driver, *drivers) {
        struct ranked_device ranked = ranked_for((struct candidate){.driver = driver}, rules);
        apply_prefer(&ranked, &rules->prefer);
        const struct selector *kept_by = rule_match(&rules->only, &ranked.candidate, MATCH_YES);
        ranked.only_position = position_in(&rules->only, kept_by, &ranked.candidate);
        *LIST_ADD(arena, list) = ranked;
    }
    LIST_SORT(list, order_across_platforms);
    return list;
}
