/* A candidate together with the result of applying the rules to it. */
#pragma once

#include "policy/match.h"

enum visibility { SHOWN, HIDDEN_BY_HIDE, HIDDEN_BY_ONLY, HIDDEN_BY_OTHER_BUILD, HIDDEN_BEFORE };

/* A ranked device, or a ranked empty platform. */
struct ranked_device {
    struct candidate candidate;
    enum visibility visibility;
    const struct selector *preferred_by, *kept_by, *hidden_by; /* each is NULL if none matched */
    const struct driver *other_build;

    /* The remaining fields are sort keys. Lower values come first. */
    uint64_t prefer_position, only_position;
    unsigned preference; /* from Windows' graphics setting for the program */
    unsigned class;
    bool third_party_driver, borrowed;
    struct pci_address pci;
};

typedef LIST(struct ranked_device) ranked_list;

enum { PREFERENCE_FIRST_ADAPTER, PREFERENCE_MET, PREFERENCE_UNMET };
