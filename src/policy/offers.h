/* Which GPUs a list of devices is sure to reach. `duplicate` and the counting terms go by this, so
 * neither drops a GPU on a guess. */
#pragma once

#include "policy/candidate.h"

/* All zeros has no device. */
struct offers {
    struct map first_platform;  /* by GPU and partition */
    struct map devices_per_set; /* by possible GPUs, partition and platform */
    struct map offered_per_set; /* by possible GPUs and partition: how many, from the first on */
    size_t known_makers_gpus; /* how many of the system's are reached, of the makers that we know */
};

void offers_add(struct arena *arena, struct offers *offers, const struct candidate *device);
/* Whether another platform already offers the device's GPU, whichever that is. */
bool is_offered_already(struct arena *arena, struct offers *offers, const struct candidate *device);
