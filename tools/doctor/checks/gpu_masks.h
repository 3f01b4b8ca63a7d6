/* The part of the check for GPU masks that other checks use. */
#pragma once

#include "doctor/experiments.h"

/* If this working driver has a mask set, and crashes without it, returns the variable's name.
 * Otherwise returns NULL. The driver may be NULL. */
const char *mask_that_prevents_crash(struct arena *arena, struct doctor *doctor,
                                     const struct driver *driver);
