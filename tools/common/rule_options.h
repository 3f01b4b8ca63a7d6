/* The options --prefer, --only and --hide, which set CLSHIM_PREFER, CLSHIM_ONLY and CLSHIM_HIDE. */
#pragma once

#include "system/options.h"

/* The selectors given so far for each option. It starts as all zeros. */
struct rule_options {
    string_list lists[3];
};

/* Applies one of the three options. An option that is repeated adds to its list. Returns an error
 * message, or NULL. Any other argument is reported as an unknown option. */
const char *rule_options_take(struct arena *arena, struct rule_options *options,
                              const struct argument *argument);
