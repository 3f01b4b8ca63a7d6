/* Machines whose truth is known, and what each real driver would say on them. */
#pragma once

#include "fixtures.h"

// clang-format off
enum model { RX_6800, RX_6900, RX_580, RAPHAEL, MI300X, UHD_770, IRIS_XE, A770, DG1, RTX_3060, A100, H100 };
// clang-format on

struct card {
    enum model model;
    struct pci_address pci;
    uint32_t node;       /* the N of renderDN, or 0 if this process may not use the card */
    uint32_t partitions; /* beyond the first */
    bool is_masked;      /* from its maker's driver */
    bool is_remote;
};

/* Each device's handle points to one. */
struct truth {
    const struct card *card;
    uint32_t partition;
};

enum habit {
    ROCM = 1 << 0,
    ROCM_OVERRIDE = 1 << 1, /* with HSA_OVERRIDE_GFX_VERSION */
    NEO = 1 << 2,
    NEO_22 = 1 << 3, /* has no name for most cards */
    CUDA = 1 << 4,
    RUSTICL_22 = 1 << 5,     /* no address, UUID or id */
    RUSTICL_HASHED = 1 << 6, /* 00:02.0 for Intel's GPUs, and a hash for a UUID */
    RUSTICL_25 = 1 << 7,     /* the same address, and the true one in the UUID */
    RUSTICL_26 = 1 << 8,
    CLOVER = 1 << 9,
    CLVK = 1 << 10,        /* no address, Vulkan's order, and no unified memory */
    CLVK_MASKED = 1 << 11, /* the same, with only the cards that the makers' drivers lack */
    POCL_REMOTE = 1 << 12,
    POCL_CUDA_AND_REMOTE = 1 << 13,
};

struct machine {
    LIST(struct card) cards; /* those with a node in the order of their nodes */
    bool lacks_sys;
    unsigned habits;

    /* From start_machine. */
    adapter_list adapters;
    driver_list drivers;
    candidate_list candidates;
};

/* Asks the system and the drivers, and identifies the devices. */
void start_machine(struct arena *arena, struct machine *machine);
struct machine random_machine(struct arena *arena);
const char *id_selector(struct arena *arena, const struct card *card);

static inline const struct truth *truth_of(const struct candidate *candidate)
{
    return candidate->device->handle;
}
