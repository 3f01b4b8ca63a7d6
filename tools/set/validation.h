/* Checks the user's key and value before any file is changed. Each function returns an error
 * message, or NULL. */
#pragma once

#include "set/config_text.h"

const char *find_key(struct arena *arena, const char *name, const struct key **key);
const char *check_setting(struct arena *arena, const struct setting *setting);
