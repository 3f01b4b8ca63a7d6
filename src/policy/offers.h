/* Tracks which physical GPUs a list of devices is certain to include. `duplicate` and the terms
 * that count devices use this, so neither drops a GPU on a guess. */
#pragma once

#include "policy/candidate.h"

/* A zeroed struct has no devices. */
struct offers {
    struct map first_platform; /* the first platform to offer each (GPU, partition) */
    /* How many devices have each (possible GPUs, partition, platform). */
    struct map devices_per_set;
    /* For each (possible GPUs, partition), how many leading GPUs are offered. */
    struct map offered_per_set;
    size_t known_makers_gpus; /* how many of the system's GPUs from known makers are offered */
};

void offers_add(struct arena *arena, struct offers *offers, const struct candidate *device);
/* Whether another platform already offers the device's GPU, whichever of its possible GPUs that
 * is. */
bool is_offered_already(struct arena *arena, struct offers *offers, const struct candidate *device);
