/* Wording and small tests that several checks share. */
#pragma once

#include "common/listing.h"

/* The config file that this user should edit, or NULL if none is read. */
const char *config_to_edit(struct arena *arena);
/* "put `KEY = LIST` at the top of FILE", or the command for the variable that would overrule it. */
const char *advice_to_set_rule(struct arena *arena, const struct rule *rule, const char *key,
                               const char *variable, const char *list);
const char *advice_to_hide(struct arena *arena, const struct startup *startup,
                           const struct driver *driver);
/* A space and a sentence with what the driver prints in a new probe; or "". */
const char *quote_driver(struct arena *arena, const struct startup *startup,
                         const struct driver *driver);

/* Whether the start-up's `prefer` or `only` rule is empty, or matches a visible device. */
bool rule_is_met(const struct startup *startup, const struct rule *rule);
bool rules_tell_apart(const struct ranked_device *a, const struct ranked_device *b);
bool can_keep_cache(struct arena *arena);
/* Whether it can be why a device is missing. */
bool problem_costs_devices(enum problem_code code);
