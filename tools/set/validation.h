/* What the user typed, checked before any file is touched. Each gives what is wrong, or NULL. */
#pragma once

#include "set/config_text.h"

const char *find_key(struct arena *arena, const char *name, const struct key **key);
const char *check_setting(struct arena *arena, const struct setting *setting);
