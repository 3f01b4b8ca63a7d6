/* What must hold of the ranking on any machine, under any rules. */
#include "fixtures.h"

#include "policy/order.h"

enum { MACHINES = 3000 };

static const char *spell_out(struct arena *arena, const struct ranking *ranking)
{
    string_list words = {0};
    FOR_EACH (ranked_platform, ranking->platforms) {
        *LIST_ADD(arena, words) = ranked_platform->platform->suffix;
        FOR_EACH (ranked, ranked_platform->devices)
            *LIST_ADD(arena, words) = ranked->candidate.device->board_name;
    }
    FOR_EACH (ranked, ranking->devices)
        *LIST_ADD(arena, words) = ranked->candidate.device->board_name;
    return text_join(arena, words, " ");
}

struct trial {
    void (*check)(struct arena *, driver_list *, const struct rules *);
};

static void run_trial(struct arena *arena, void *trial)
{
    driver_list drivers = random_drivers(arena);
    struct rules rules = random_rules(arena);
    ((struct trial *)trial)->check(arena, &drivers, &rules);
}

#define PROPERTY(name)                                                                             \
    static void check_##name(struct arena *, driver_list *, const struct rules *);                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        for (int i = 0; i < MACHINES; i++) {                                                       \
            struct arena scratch = {0};                                                            \
            CHECK(arena_try(&scratch, run_trial, &(struct trial){check_##name}));                  \
            arena_free(&scratch);                                                                  \
        }                                                                                          \
    }                                                                                              \
    static void check_##name(struct arena *arena, driver_list *drivers, const struct rules *rules)

static int sign(int number)
{
    return COMPARE(number, 0);
}

PROPERTY(the_order_is_total)
{
    ranked_list list = rank(arena, identify(arena, drivers, (adapter_list){0}), rules).devices;
    FOR_EACH (a, list)
        FOR_EACH (b, list) {
            int ab = sign(order_across_platforms(a, b));
            CHECK((ab == 0) == (a == b) && ab == -sign(order_across_platforms(b, a)));
            FOR_EACH (c, list)
                CHECK(ab >= 0 || order_across_platforms(b, c) >= 0 ||
                      order_across_platforms(a, c) < 0);
        }
}

PROPERTY(shuffling_the_drivers_changes_nothing)
{
    struct ranking before = rank(arena, identify(arena, drivers, (adapter_list){0}), rules);
    const char *expected = spell_out(arena, &before);
    for (unsigned i = (unsigned)drivers->count; i > 1; i--) {
        struct driver *a = &drivers->items[i - 1], *b = &drivers->items[check_random(i)], held = *a;
        *a = *b;
        *b = held;
    }
    struct ranking after = rank(arena, identify(arena, drivers, (adapter_list){0}), rules);
    CHECK_TEXT(spell_out(arena, &after), expected);
}

PROPERTY(a_hidden_device_never_appears)
{
    struct ranking ranking = rank(arena, identify(arena, drivers, (adapter_list){0}), rules);
    FOR_EACH (ranked_platform, ranking.platforms) {
        CHECK(ranked_platform->devices.count || !ranked_platform->platform->devices.count);
        FOR_EACH (ranked, ranked_platform->devices) {
            FOR_EACH (selector, rules->hide.selectors)
                CHECK(selector->picks || selector_match(selector, &ranked->candidate) != MATCH_YES);
            CHECK(!rules->only.selectors.count ||
                  rule_match(&rules->only, &ranked->candidate, MATCH_YES));
        }
    }
}

PROPERTY(every_device_is_shown_or_has_a_reason)
{
    struct ranking ranking = rank(arena, identify(arena, drivers, (adapter_list){0}), rules);
    size_t expected = 0, accounted = ranking.devices.count;
    FOR_EACH (driver, *drivers)
        FOR_EACH (platform, driver->facts.platforms)
            expected += platform->devices.count;
    FOR_EACH (ranked, ranking.hidden) {
        accounted += ranked->candidate.device != NULL;
        CHECK(ranked->hidden_by || ranked->other_build || rules->only.selectors.count);
    }
    CHECK(accounted == expected);
}

PROPERTY(the_first_device_is_a_preferred_one_if_any_is)
{
    struct ranking ranking = rank(arena, identify(arena, drivers, (adapter_list){0}), rules);
    FOR_EACH (ranked, ranking.devices) {
        const struct ranked_device *first = ranking.platforms.items[0].devices.items;
        CHECK(first->candidate.device == ranking.devices.items[0].candidate.device);
        CHECK(!ranked->preferred_by ||
              (first->preferred_by && first->preferred_by <= ranked->preferred_by));
    }
}

PROPERTY(best_is_the_device_that_would_come_first)
{
    struct rules unrestricted = *rules, best = *rules;
    parse_rule(arena, RULE_ONLY, "none", &unrestricted.only);
    parse_rule(arena, RULE_ONLY, "best", &best.only);
    ranked_list all =
        rank(arena, identify(arena, drivers, (adapter_list){0}), &unrestricted).devices;
    struct ranking one = rank(arena, identify(arena, drivers, (adapter_list){0}), &best);
    CHECK(one.devices.count == (all.count > 0) && one.platforms.count == one.devices.count);
    CHECK(!all.count || !one.devices.count ||
          one.devices.items[0].candidate.device == all.items[0].candidate.device);
}

PROPERTY(a_driver_excluded_by_name_would_have_shown_nothing)
{
    struct ranking ranking = rank(arena, identify(arena, drivers, (adapter_list){0}), rules);
    struct ranked_device why;
    FOR_EACH (ranked_platform, ranking.platforms)
        CHECK(!rules_exclude(rules, (struct candidate){.driver = ranked_platform->driver}, &why));
}

/* The one device that a selector leaves, or none. */
static struct candidate sole_device(struct arena *arena, const driver_list *drivers,
                                    struct rules rules, const char *only)
{
    parse_rule(arena, RULE_ONLY, only, &rules.only);
    ranked_list devices = rank(arena, identify(arena, drivers, (adapter_list){0}), &rules).devices;
    CHECK(devices.count <= 1);
    return devices.count ? devices.items[0].candidate : (struct candidate){0};
}

PROPERTY(nth_counts_each_card_once_whatever_is_preferred_and_ranks_go_round)
{
    struct rules plain = *rules;
    parse_rule(arena, RULE_PREFER, "none", &plain.prefer);
    LIST(struct candidate) cards = {0};
    for (;;) {
        const char *selector = text_format(arena, "dgfx+nth:%zu", cards.count);
        struct candidate card = sole_device(arena, drivers, plain, selector);
        CHECK(card.device == sole_device(arena, drivers, *rules, selector).device);
        if (!card.device)
            break;
        FOR_EACH (earlier, cards)
            CHECK(earlier->device != card.device && same_gpu(earlier, &card) != MATCH_YES);
        *LIST_ADD(arena, cards) = card;
    }
    CHECK(sole_device(arena, drivers, *rules, "dgfx+local-rank").device ==
          (cards.count ? cards.items[rules->local_rank % cards.count].device : NULL));
    CHECK(sole_device(arena, drivers, plain, "dgfx+best").device ==
          (cards.count ? cards.items[0].device : NULL));
}

PROPERTY(a_term_and_its_negation_split_the_devices)
{
    static const char *const terms[] = {"intel-dgfx", "pocl", "driver:x", "name:beta", "nth:1"};
    const char *term = terms[check_random(COUNT_OF(terms))];
    struct rule with, without;
    parse_rule(arena, RULE_ONLY, term, &with);
    parse_rule(arena, RULE_ONLY, text_format(arena, "not:%s", term), &without);
    ranked_list all = rank(arena, identify(arena, drivers, (adapter_list){0}), rules).devices;
    ranked_list yes = ranking_select(arena, all, &with, rules),
                no = ranking_select(arena, all, &without, rules);
    size_t copies = 0;
    FOR_EACH (ranked, all)
        copies += with.selectors.items->picks && yes.count &&
                  same_gpu(&yes.items[0].candidate, &ranked->candidate);
    CHECK(yes.count + copies + no.count == all.count);
}
