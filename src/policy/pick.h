/* Resolves the terms that pick one device by its position among others: best, nth:N and
 * local-rank. */
#pragma once

#include "policy/ranked.h"
#include "policy/settings.h"

/* The devices to count. Each list is in the order that programs would see. */
struct pick_lists {
    ranked_list built_in;  /* the order without `prefer` */
    ranked_list preferred; /* the order with `prefer`, which `best` uses */
    const struct rules *rules;
};

/* Returns a copy of the rule in which each such term refers to the device that it picked. */
struct rule rule_with_picks(struct arena *arena, const struct rule *rule, enum rule_type type,
                            const struct pick_lists *lists);
