/* Two builds of one driver. */
#pragma once

#include "policy/candidate.h"

/* The drivers that have a better device than the next candidate. All zeros has none. */
struct builds {
    struct map drivers;
    struct map first_build; /* by SONAME, and by SONAME and address */
};

void builds_add(struct arena *arena, struct builds *builds, const struct driver *driver);
/* The other build of the candidate's driver, if the candidate adds nothing to it; or NULL. */
const struct driver *better_build(const struct builds *builds, const struct candidate *candidate);

/* Windows: each may list the other's GPU too, and not work on it. */
bool adapters_register_two_builds(const driver_list *drivers);
