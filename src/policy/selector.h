/* A rule is a list of selectors, and a selector is terms that must all hold. */
#pragma once

#include "policy/term.h"

enum { MAX_LIST_BYTES = 4096 };

struct selector {
    const char *text, *origin;
    LIST(struct term) terms;
    bool picks;       /* it has a term that has yet to pick its device */
    bool is_estimate; /* it has picked by `best` */
};

struct rule {
    const char *origin; /* a variable's name, or FILE:LINE */
    LIST(struct selector) selectors;
};

/* Complains of each malformed term, which then matches nothing.
 * False, with rule untouched, if the list is too long to consider. */
bool rule_parse(struct arena *arena, enum rule_type type, const char *list, struct rule *rule,
                struct complaints *complaints);
/* For a list that is not the user's to correct. */
struct rule rule_from(struct arena *arena, const char *list);
bool list_fits(struct arena *arena, const char *list, struct complaints *complaints);

/* The selectors, separated by commas. */
const char *rule_text(struct arena *arena, const struct rule *rule);
bool selector_has(const struct selector *selector, enum term_type type);
bool rule_has(const struct rule *rule, enum term_type type);
bool rule_reads(const struct rule *rule, enum costly_fact fact);
