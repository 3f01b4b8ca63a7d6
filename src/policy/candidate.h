/* A candidate is what a selector is matched against: usually a device, with its driver and
 * platform. */
#pragma once

#include "policy/gpu_set.h"

/* If `platform` is NULL, the candidate is a driver that is not open. If only `device` is NULL, it
 * is a platform that has no devices. */
struct candidate {
    const struct driver *driver;
    const struct platform *platform;
    const struct device *device;

    /* identify() fills in the fields from here to `borrowed`. */
    enum kind kind;
    enum vendor vendor; /* an empty platform has a vendor too */
    const char *product;
    struct adapter identity; /* everything that is certain about the hardware */
    /* For a GPU, one of these two is set: the physical GPU that it is, or the GPUs that it may
     * be. */
    struct physical_gpu *gpu;
    const struct gpu_set *possible_gpus;
    bool may_be_another; /* it may be none of possible_gpus, such as a remote GPU */
    uint32_t partition;  /* the partition of a split AMD card; 0 for the first, or a whole GPU */
    bool borrowed;       /* Windows: only other adapters registered its driver */

    /* The driver is not open, and the candidate stands for a device that the driver could offer.
     * Only the kind, the vendor and the system's part of the identity are filled in. */
    bool is_expected;
    bool duplicate;
    bool offloaded; /* Linux: the desktop chose this GPU for this launch */
};

typedef LIST(struct candidate) candidate_list;

enum match { MATCH_NO, MATCH_MAYBE, MATCH_YES };

/* Whether the driver gives no PCI domain, and the GPUs that the device may be differ in theirs. */
static inline bool domain_is_in_doubt(const struct candidate *candidate)
{
    return candidate->possible_gpus && candidate->identity.pci.lacks_domain &&
           candidate->possible_gpus->members.items[0]->adapter.pci.known;
}
