#include "policy/pick.h"

#include "policy/builds.h"
#include "policy/offers.h"
#include "policy/speed.h"

typedef LIST(const struct ranked_device *) match_list;

static bool names_a_driver(const struct selector *selector)
{
    FOR_EACH (term, selector->terms)
        if (!term->negated && (term_basis(term) == BY_DRIVER || term_basis(term) == BY_PLATFORM))
            return true;
    return false;
}

/* Mesa ignores the makers' mask variables, so it offers GPUs that a launcher gave to another
 * rank. */
static bool may_be_outside_mask(const struct candidate *candidate, const struct rules *rules)
{
    return is_gpu(candidate->kind) && (rules->masks_obeyed & 1U << candidate->vendor) &&
           !platform_is_from_device_maker(candidate->platform, candidate->device);
}

/* Returns the visible devices that the selector's other terms match, with each piece of hardware
 * once. */
static match_list matches_of(struct arena *arena, const struct selector *selector, ranked_list list,
                             const struct rules *rules)
{
    match_list counted = {0};
    struct offers offers = {0};
    struct builds builds = {0};
    bool obeys_masks = !names_a_driver(selector);
    FOR_EACH (ranked, list) {
        const struct candidate *candidate = &ranked->candidate;
        if (ranked->visibility != SHOWN || !candidate->device ||
            selector_match(selector, candidate) != MATCH_YES ||
            (obeys_masks && may_be_outside_mask(candidate, rules)) ||
            is_offered_already(arena, &offers, candidate) || better_build(&builds, candidate))
            continue;
        *LIST_ADD(arena, counted) = ranked;
        offers_add(arena, &offers, candidate);
        builds_add(arena, &builds, candidate->driver);
    }
    return counted;
}

static bool are_equal_by_rules_and_class(const struct ranked_device *a,
                                         const struct ranked_device *b)
{
    return a->prefer_position == b->prefer_position && a->only_position == b->only_position &&
           a->candidate.driver->priority == b->candidate.driver->priority &&
           a->preference == b->preference && a->class == b->class &&
           a->candidate.kind == b->candidate.kind;
}

/* Returns the fastest among the first match and those that rank equally. The earliest wins a
 * tie. */
static const struct candidate *fastest_of(match_list matches)
{
    const struct ranked_device *best = matches.items[0];
    FOR_EACH (match, matches)
        if (are_equal_by_rules_and_class(*match, best) &&
            estimated_speed(&(*match)->candidate) > estimated_speed(&best->candidate))
            best = *match;
    return &best->candidate;
}

static const struct candidate *pick(struct arena *arena, const struct selector *selector,
                                    const struct term *term, const struct pick_lists *lists)
{
    ranked_list list = term->type == TERM_BEST ? lists->preferred : lists->built_in;
    match_list matches = matches_of(arena, selector, list, lists->rules);
    if (!matches.count)
        return NULL;
    if (term->type == TERM_BEST)
        return fastest_of(matches);
    size_t position =
        term->type == TERM_NTH ? term->numbers[0] : lists->rules->local_rank % matches.count;
    return position < matches.count ? &matches.items[position]->candidate : NULL;
}

struct rule rule_with_picks(struct arena *arena, const struct rule *rule, enum rule_type type,
                            const struct pick_lists *lists)
{
    struct rule copy = *rule;
    LIST_UNSHARE(arena, copy.selectors);
    FOR_EACH (selector, copy.selectors) {
        const struct selector original = *selector;
        selector->picks = false;
        selector->is_estimate = selector_has(selector, TERM_BEST);
        LIST_UNSHARE(arena, selector->terms);
        FOR_EACH (term, selector->terms) {
            if (!term_picks(term))
                continue;
            term->picked = pick(arena, &original, term, lists);
            /* A term that selects a GPU picks one driver's device for it. A term that rejects a GPU
             * rejects it under every driver. */
            bool rejects = term->negated != (type == RULE_HIDE);
            term->type = rejects ? TERM_PICKED_HARDWARE : TERM_PICKED_DEVICE;
        }
    }
    return copy;
}
