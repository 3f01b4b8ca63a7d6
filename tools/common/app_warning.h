/* Warns when a running program may not get what a tool shows for --app NAME. */
#pragma once

#include "base/text.h"

/* Returns a printable sentence, or NULL if there is nothing to warn of or the name is NULL. */
const char *app_warning(struct arena *arena, const char *name);
