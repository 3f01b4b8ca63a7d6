/* Decides whether a selector matches a candidate. */
#pragma once

#include "policy/selector.h"

/* The result is MATCH_MAYBE if it depends on a driver that is not open, or on which physical GPU an
 * unidentified device is. A term such as `best` matches every device until pick.h has resolved
 * it. */
enum match selector_match(const struct selector *selector, const struct candidate *candidate);
/* Returns the rule's first selector whose result is at least `least`, or NULL. */
const struct selector *rule_match(const struct rule *rule, const struct candidate *candidate,
                                  enum match least);
/* Whether the selector driver:PATTERN matches the driver. */
bool driver_is_named(const struct driver *driver, const char *pattern);
