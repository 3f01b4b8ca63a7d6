#include "policy/pick.h"

#include "policy/builds.h"
#include "policy/offers.h"

typedef LIST(const struct candidate *) match_list;

/* The visible devices that the selector's other terms match, each piece of hardware once. */
static match_list matches_of(struct arena *arena, const struct selector *selector, ranked_list list)
{
    match_list counted = {0};
    struct offers offers = {0};
    struct builds builds = {0};
    FOR_EACH (ranked, list) {
        const struct candidate *candidate = &ranked->candidate;
        if (ranked->visibility != SHOWN || !candidate->device ||
            selector_match(selector, candidate) != MATCH_YES ||
            is_offered_already(arena, &offers, candidate) || better_build(&builds, candidate))
            continue;
        *LIST_ADD(arena, counted) = candidate;
        offers_add(arena, &offers, candidate);
        builds_add(arena, &builds, candidate->driver);
    }
    return counted;
}

static const struct candidate *pick(struct arena *arena, const struct selector *selector,
                                    const struct term *term, const struct pick_lists *lists)
{
    match_list matches =
        matches_of(arena, selector, term->type == TERM_BEST ? lists->preferred : lists->built_in);
    size_t position = term->type == TERM_NTH ? term->numbers[0] : 0;
    if (term->type == TERM_LOCAL_RANK && matches.count)
        position = lists->local_rank % matches.count;
    return position < matches.count ? matches.items[position] : NULL;
}

struct rule rule_with_picks(struct arena *arena, const struct rule *rule, enum rule_type type,
                            const struct pick_lists *lists)
{
    struct rule copy = *rule;
    LIST_UNSHARE(arena, copy.selectors);
    FOR_EACH (selector, copy.selectors) {
        const struct selector original = *selector;
        selector->picks = false;
        LIST_UNSHARE(arena, selector->terms);
        FOR_EACH (term, selector->terms) {
            if (!term_picks(term))
                continue;
            term->picked = pick(arena, &original, term, lists);
            /* To choose a GPU is to choose one driver for it. To refuse it is to refuse all. */
            term->type =
                term->negated != (type == RULE_HIDE) ? TERM_PICKED_HARDWARE : TERM_PICKED_DEVICE;
        }
    }
    return copy;
}
