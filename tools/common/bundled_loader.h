/* Finds the OpenCL loader that a program bundles, and uses in place of the system's. */
#pragma once

#include "settings/program.h"

/* Returns NULL if the program bundles no loader, if the bundled one is clshim, or if the program's
 * executable was not found. */
const char *bundled_loader_of(struct arena *arena, const struct program *program);
