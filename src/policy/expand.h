/* Variables and the home directory in a config file's values. */
#pragma once

#include "policy/keys.h"

/* Replaces ${NAME} and a leading ~, and on Windows also %NAME% and $env:NAME. If a variable has no
 * value, this complains and gives NULL, since the rest would be another path. */
const char *expand_value(struct arena *arena, struct assignment *to, const char *text);
