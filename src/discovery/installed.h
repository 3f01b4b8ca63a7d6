/* Finds known drivers that are installed, whether or not they are registered. */
#pragma once

#include "policy/known.h"

/* Returns the path of one build of the driver, from the library path or from the driver's usual
 * folder, or NULL. It loads nothing. */
const char *find_installed_driver(struct arena *arena, const struct known_driver *known);
