/* Parses rules. A rule is a list of selectors, and a selector is a list of terms that must all
 * match. */
#pragma once

#include "policy/term.h"

enum { MAX_LIST_BYTES = 4096 };

struct selector {
    const char *text, *origin;
    LIST(struct term) terms;
    bool picks;       /* it has a term, such as `best`, that has not picked its device yet */
    bool is_estimate; /* it has picked its device with `best` */
};

struct rule {
    const char *origin; /* where it was set: a variable's name, or FILE:LINE */
    LIST(struct selector) selectors;
};

/* Reports each malformed term, which then matches nothing. If the list is too long, it returns
 * false and leaves the rule unchanged. */
bool rule_parse(struct arena *arena, enum rule_type type, const char *list, struct rule *rule,
                struct complaints *complaints);
/* Parses a list that clshim itself has made, and reports no problems. */
struct rule rule_from(struct arena *arena, const char *list);
bool list_fits(struct arena *arena, const char *list, struct complaints *complaints);

/* Returns the rule's selectors, separated by commas. */
const char *rule_text(struct arena *arena, const struct rule *rule);
bool selector_has(const struct selector *selector, enum term_type type);
bool rule_has(const struct rule *rule, enum term_type type);
bool rule_reads(const struct rule *rule, enum costly_fact fact);
