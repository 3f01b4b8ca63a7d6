/* Expands variables and the home directory in a config file's values. */
#pragma once

#include "policy/keys.h"

/* Expands ${NAME} and a leading ~, and on Windows also %NAME% and $env:NAME. If a variable is
 * unset, it reports that and returns NULL, since the rest would be a different path. */
const char *expand_value(struct arena *arena, struct assignment *to, const char *text);
