/* Programs that come with an OpenCL loader, and so pass the system's by. */
#pragma once

#include "settings/program.h"

/* The loader that the program would get in place of the usual one. NULL if it brings none, if that
 * is clshim, or if its executable was not found. */
const char *own_loader_of(struct arena *arena, const struct program *program);
