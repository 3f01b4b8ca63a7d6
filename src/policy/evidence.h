/* Which GPUs one device could be, by what it says of itself. */
#pragma once

#include "policy/candidate.h"

/* From the hardest to the weakest. Each only chooses among the GPUs that the one before left. */
enum evidence {
    EVIDENCE_IDS,    /* address, LUID, maker and PCI id */
    EVIDENCE_ACCESS, /* an open render node; on Windows, the adapter that registered the driver */
    EVIDENCE_KIND,
    EVIDENCE_NAME,
    EVIDENCE_COUNT
};

struct possible_gpus {
    struct gpu_set *by[EVIDENCE_COUNT]; /* all NULL if it is none of the known GPUs */
    bool matched_by_location;           /* they have the device's address or LUID */
    bool may_be_remote; /* its name or kind fits none, and its driver may be remote */
    uint32_t partition; /* as in struct candidate */
};

struct possible_gpus possible_gpus(struct arena *arena, struct gpu_set *all,
                                   const struct candidate *device);
