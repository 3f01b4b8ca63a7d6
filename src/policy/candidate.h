/* What a selector is held against. */
#pragma once

#include "policy/gpu_set.h"

/* Without a platform: a driver that has not been opened. Without a device: an empty platform. */
struct candidate {
    const struct driver *driver;
    const struct platform *platform;
    const struct device *device;

    /* From identity.h. */
    enum kind kind;
    enum vendor vendor; /* an empty platform has one too */
    const char *product;
    struct adapter identity; /* all that is certain */
    /* A GPU has one of these two: the physical GPU that it is, or those that it may be. */
    struct physical_gpu *gpu;
    const struct gpu_set *possible_gpus;
    bool may_be_another; /* than the possible ones, such as a remote GPU */
    uint32_t partition;  /* of an AMD card that is split; 0 for the first, and for a whole GPU */
    bool borrowed;       /* Windows: its driver was registered by other adapters only */

    /* The driver is not open, and this stands for a device that it could offer. Only the kind, the
     * vendor and what the system knows of the identity are filled in. */
    bool is_expected;
    bool duplicate;
    bool offloaded; /* Linux: the desktop chose it for this launch */
};

typedef LIST(struct candidate) candidate_list;

enum match { MATCH_NO, MATCH_MAYBE, MATCH_YES };

/* Its driver gives no PCI domain, and the GPUs that it may be differ in theirs. */
static inline bool domain_is_in_doubt(const struct candidate *candidate)
{
    return candidate->possible_gpus && candidate->identity.pci.lacks_domain &&
           candidate->possible_gpus->members.items[0]->adapter.pci.known;
}
