/* Checks that programs load clshim, since a rule has no effect on a program that does not. */
#pragma once

#include "startup/startup.h"

/* Returns sentences that say why the program does not load clshim and how to change that, or NULL
 * if it does. With a NULL app, the answer is for programs that have no loader of their own. */
const char *missing_deployment(struct arena *arena, const struct startup *startup, const char *app);
