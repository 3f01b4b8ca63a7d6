/* The terms that pick one device by its position among others: best, nth:N and local-rank. */
#pragma once

#include "policy/ranked.h"
#include "policy/settings.h"

/* The devices to count, each list in the order that programs would see. */
struct pick_lists {
    ranked_list built_in;  /* as if there were no `prefer` */
    ranked_list preferred; /* for `best` */
    const struct rules *rules;
};

/* A copy of the rule, in which each such term names its device. */
struct rule rule_with_picks(struct arena *arena, const struct rule *rule, enum rule_type type,
                            const struct pick_lists *lists);
