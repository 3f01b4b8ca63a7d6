/* Detects two builds of one driver, such as the system's PoCL and conda's. */
#pragma once

#include "policy/candidate.h"

/* The drivers seen so far, in a walk from the best device to the worst. A zeroed struct is
 * empty. */
struct builds {
    struct map drivers;
    struct map first_build; /* keyed by SONAME, and by SONAME and PCI address */
};

void builds_add(struct arena *arena, struct builds *builds, const struct driver *driver);
/* Returns a better-ranked build of the candidate's driver that makes the candidate redundant, or
 * NULL. */
const struct driver *better_build(const struct builds *builds, const struct candidate *candidate);

/* Windows: whether two adapters register libraries of the same name. Each may then list the other's
 * GPU too, without working on it. */
bool adapters_register_two_builds(const driver_list *drivers);
