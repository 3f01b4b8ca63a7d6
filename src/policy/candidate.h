/* What a selector is held against. */
#pragma once

#include "policy/classify.h"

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
    /* The physical GPU that it is, or the twins that it may be, the likeliest first. */
    LIST(const struct adapter *) gpus;
    bool borrowed; /* Windows: its driver was registered by other adapters only */

    /* The driver is not open, and this stands for a device that it could offer. Only the kind, the
     * vendor and what the system knows of the identity are filled in. */
    bool is_expected;
    bool duplicate;
    bool offloaded; /* Linux: the desktop chose it for this launch */
};

typedef LIST(struct candidate) candidate_list;

enum match { MATCH_NO, MATCH_MAYBE, MATCH_YES };
