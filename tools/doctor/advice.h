/* Phrases and small tests that several checks share. */
#pragma once

#include "common/listing.h"

/* Returns the config file that this user should edit, or NULL if no config is read. */
const char *config_to_edit(struct arena *arena);
/* Returns a clause such as "put `KEY = LIST` at the top of FILE". If the variable is set, it would
 * override the config, so the clause is then a command that changes the variable. */
const char *advice_to_set_rule(struct arena *arena, const struct rule *rule, const char *key,
                               const char *variable, const char *list);
/* Returns the same kind of clause for hiding the driver. */
const char *advice_to_hide(struct arena *arena, const struct startup *startup,
                           const struct driver *driver);
/* Probes the driver again, and returns " It printed: ...", or "" if it printed nothing. */
const char *quote_driver_output(struct arena *arena, const struct startup *startup,
                                const struct driver *driver);

/* Whether the start-up's `prefer` or `only` rule is empty, or matches a visible device. */
bool rule_is_met(const struct startup *startup, const struct rule *rule);
/* Whether `prefer`, `only` or a priority ranks one of the two devices above the other. */
bool rules_tell_apart(const struct ranked_device *a, const struct ranked_device *b);
/* Whether this user can write to one of the cache folders. */
bool can_keep_cache(struct arena *arena);
