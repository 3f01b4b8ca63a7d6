#include "set/deployment.h"

/* On Linux only the doctor looks at which loader programs get. */
const char *missing_deployment(struct arena *arena, const struct startup *startup, const char *app)
{
    (void)arena, (void)startup, (void)app;
    return NULL;
}
