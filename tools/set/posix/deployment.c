#include "set/deployment.h"

/* On Linux, clshim-set does not check which loader programs get. The doctor does. */
const char *missing_deployment(struct arena *arena, const struct startup *startup, const char *app)
{
    (void)arena, (void)startup, (void)app;
    return NULL;
}
