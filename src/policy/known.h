/* What we know of particular drivers and hardware. */
#pragma once

#include "policy/inventory.h"

enum vendor { VENDOR_OTHER, VENDOR_INTEL, VENDOR_AMD, VENDOR_NVIDIA, VENDOR_ARM, VENDOR_QUALCOMM };

struct known_vendor {
    enum vendor vendor;
    const char *const *names;      /* the first is for messages */
    uint32_t ids[2];               /* 0 where there are fewer */
    const char *const *integrated; /* names of such GPUs as may deny it; or NULL */
    const char *discrete;          /* ISAs and PCI device ids that only cards have; or NULL */
    const char *const *masks;      /* variables that keep its own driver off some GPUs; or NULL */
    bool empty_mask_counts;        /* it then hides every GPU, and is not the same as none */
    bool id_means_software;
};

/* Both give NULL for a vendor that we do not know. */
const struct known_vendor *known_vendor_with_id(uint32_t id);
const struct known_vendor *known_vendor_named(const char *text);
/* The makers, as bits by enum vendor, that have a mask among these NAME=value strings. */
unsigned makers_masked_by(string_list variables);
uint32_t vendor_id_of(enum vendor vendor);
bool is_integrated_by_name(enum vendor maker, const char *name);
/* By the system's facts alone, so false also where they do not tell. */
bool is_known_as_discrete(const struct adapter *adapter);

enum driver_trait {
    /* It reaches GPUs through another API, or is obsolete. */
    TRAIT_INDIRECT = 1 << 0,
    /* Its devices are simulated. */
    TRAIT_EMULATOR = 1 << 1,
    /* Two builds of it crash in one process. */
    TRAIT_ONE_BUILD = 1 << 2,
    /* Its first listing of devices opens more libraries. */
    TRAIT_LINKS_AS_IT_LISTS = 1 << 3,
    /* It brings the GPU up for its first user and down after its last, and never minds another. */
    TRAIT_FASTER_WHEN_SHARED = 1 << 4,
    /* It lists its GPUs in the order of their render nodes. */
    TRAIT_LISTS_BY_NODE = 1 << 5,
    /* It starts a GPU to answer any question about its memory. */
    TRAIT_COSTLY_MEMORY = 1 << 6,
    /* It starts threads as it lists devices, and the child of a later fork hangs in it. */
    TRAIT_STARTS_THREADS = 1 << 7,
    /* It offers no GPUs but those of its vendor. */
    TRAIT_MAKERS_GPUS = 1 << 8,
    /* Its old releases also offer the CPU. */
    TRAIT_ONCE_HAD_CPU = 1 << 9,
    /* It can offer the GPUs of other machines. */
    TRAIT_MAY_BE_REMOTE = 1 << 10,
};

struct known_driver {
    const char *name;     /* in messages, and for a [driver] section */
    const char *word;     /* the selector that means it, or NULL */
    const char *library;  /* the start of its file's name, after any "lib"; or NULL */
    const char *platform; /* the start of its platform's name, where that tells; or NULL */
    enum vendor vendor;   /* whose hardware it is for */
    unsigned traits;
    /* Where it may be installed without being registered, separated by spaces; or NULL. A relative
     * path starts from the system's library directories. */
    const char *linux_files, *windows_files;
};

/* Ends with a NULL name. */
extern const struct known_driver known_drivers[];

/* By the library's name; where that tells nothing and there is a platform, by the platform's.
 * A row with no library is for a platform that shares another's, and overrules it.
 * Either may be NULL. NULL for a driver that we do not know. */
const struct known_driver *known_driver_of(const struct driver *driver,
                                           const struct platform *platform);
bool driver_has_trait(const struct driver *driver, const struct platform *platform,
                      enum driver_trait trait);
