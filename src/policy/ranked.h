/* A candidate, and what the rules made of it. */
#pragma once

#include "policy/match.h"

enum visibility { SHOWN, HIDDEN_BY_HIDE, HIDDEN_BY_ONLY, HIDDEN_BY_OTHER_BUILD, HIDDEN_BEFORE };

/* A device, or an empty platform. */
struct ranked_device {
    struct candidate candidate;
    enum visibility visibility;
    const struct selector *preferred_by, *kept_by, *hidden_by; /* NULL where none matched */
    const struct driver *other_build;

    /* Sort keys, lower first. */
    uint64_t prefer_position, only_position;
    unsigned preference; /* by Windows' setting for the program */
    unsigned class;
    bool third_party_driver, borrowed;
    struct pci_address pci;
};

typedef LIST(struct ranked_device) ranked_list;

enum { PREFERENCE_FIRST_ADAPTER, PREFERENCE_MET, PREFERENCE_UNMET };
