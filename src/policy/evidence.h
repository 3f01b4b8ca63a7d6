/* Finds the physical GPUs that one device could be, from what the device reports. */
#pragma once

#include "policy/candidate.h"

/* The kinds of evidence, from the strongest to the weakest. Each only narrows down the GPUs that
 * the previous one left. */
enum evidence {
    EVIDENCE_IDS,    /* address, LUID, maker and PCI id */
    EVIDENCE_ACCESS, /* an open render node; on Windows, the adapter that registered the driver */
    EVIDENCE_KIND,
    EVIDENCE_NAME,
    EVIDENCE_COUNT
};

struct possible_gpus {
    /* The GPUs left after each step; all NULL if no known GPU fits. */
    struct gpu_set *by[EVIDENCE_COUNT];
    bool matched_by_location; /* the GPUs have the device's address or LUID */
    bool may_be_remote; /* its name or kind fits no GPU, and its driver may offer remote ones */
    uint32_t partition; /* as in struct candidate */
};

struct possible_gpus possible_gpus(struct arena *arena, struct gpu_set *all,
                                   const struct candidate *device);
