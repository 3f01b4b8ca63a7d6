/* Whether a rule reaches programs at all, which it does only where clshim is deployed. */
#pragma once

#include "startup/startup.h"

/* Says why the program does not have clshim, and how to give it that, in whole sentences. Gives
 * NULL if it has clshim. With no app, it answers for programs that bring no loader of their own. */
const char *missing_deployment(struct arena *arena, const struct startup *startup, const char *app);
