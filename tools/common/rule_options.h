/* --prefer, --only and --hide, which set the variables of the same names. */
#pragma once

#include "system/options.h"

/* All zeros before the first option. */
struct rule_options {
    string_list lists[3];
};

/* Applies one of the three options. An option that is repeated adds to its list. Returns an error
 * message, or NULL. Any other argument is reported as an unknown option. */
const char *rule_options_take(struct arena *arena, struct rule_options *options,
                              const struct argument *argument);
