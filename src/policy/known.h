/* Tables of known hardware vendors and known drivers, and their quirks. */
#pragma once

#include "policy/inventory.h"

enum vendor { VENDOR_OTHER, VENDOR_INTEL, VENDOR_AMD, VENDOR_NVIDIA, VENDOR_ARM, VENDOR_QUALCOMM };

struct known_vendor {
    enum vendor vendor;
    const char *const *names; /* the first name is used in messages */
    uint32_t ids[2];          /* PCI vendor ids; an unused one is 0 */
    /* Names of integrated GPUs that may be reported as discrete, or NULL. */
    const char *const *integrated;
    /* Patterns for the ISAs and PCI device ids of discrete GPUs, or NULL. */
    const char *discrete;
    const char *const *masks; /* variables that hide GPUs from its own driver, or NULL */
    bool empty_mask_counts;   /* an empty mask hides every GPU, unlike an unset one */
    bool id_means_software;
};

/* Both functions return NULL for an unknown vendor. */
const struct known_vendor *known_vendor_with_id(uint32_t id);
const struct known_vendor *known_vendor_named(const char *text);
/* Returns the makers whose mask variable is set among these NAME=value strings, as bits indexed by
 * enum vendor. */
unsigned makers_masked_by(string_list variables);
uint32_t vendor_id_of(enum vendor vendor);
bool is_integrated_by_name(enum vendor maker, const char *name);
/* Whether the system's data show that the GPU is discrete. False also means "unknown". */
bool is_known_as_discrete(const struct adapter *adapter);

enum driver_trait {
    /* The driver reaches GPUs through another API, or is obsolete. */
    TRAIT_INDIRECT = 1 << 0,
    /* The driver's devices are simulated. */
    TRAIT_EMULATOR = 1 << 1,
    /* Two builds of the driver crash if they are in one process. */
    TRAIT_ONE_BUILD = 1 << 2,
    /* The driver loads more libraries when it first lists its devices. */
    TRAIT_LINKS_AS_IT_LISTS = 1 << 3,
    /* The driver initializes the GPU for its first user and shuts it down after its last, and any
     * number of processes can use it at once. */
    TRAIT_FASTER_WHEN_SHARED = 1 << 4,
    /* The driver lists its GPUs in the order of their render nodes. */
    TRAIT_LISTS_BY_NODE = 1 << 5,
    /* The driver starts up a GPU to answer any query about its memory. */
    TRAIT_COSTLY_MEMORY = 1 << 6,
    /* The driver starts threads as it lists devices, and the child of a later fork hangs in it. */
    TRAIT_STARTS_THREADS = 1 << 7,
    /* The driver offers only the GPUs of its own vendor. */
    TRAIT_MAKERS_GPUS = 1 << 8,
    /* Old releases of the driver also offer the CPU. */
    TRAIT_ONCE_HAD_CPU = 1 << 9,
    /* The driver can offer the GPUs of other machines. */
    TRAIT_MAY_BE_REMOTE = 1 << 10,
    /* The driver is one of Mesa's two, which spend most of their start in loading the same LLVM. */
    TRAIT_FROM_MESA = 1 << 11,
    /* The driver usually offers only the CPU, so its devices seldom affect the order. */
    TRAIT_USUALLY_CPU = 1 << 12,
};

struct known_driver {
    const char *name;     /* its name in messages, and for a [driver] section */
    const char *word;     /* the selector that matches it, or NULL */
    const char *library;  /* the start of its file name, after any "lib"; or NULL */
    const char *platform; /* the start of its platform's name, if that identifies it; or NULL */
    enum vendor vendor;   /* the maker of the hardware that it is for */
    unsigned traits;
    /* The space-separated files where it may be installed without being registered, or NULL. A
     * relative path starts from the system's library directories. */
    const char *linux_files, *windows_files;
    const char *enabled_by; /* the variable that lists the Mesa drivers that it may use, or NULL */
};

/* The table ends with a row whose name is NULL. */
extern const struct known_driver known_drivers[];

/* Looks a driver up by its library's name, and then by its platform's name. A row with no library
 * is for a platform that lives in another driver's library, and takes precedence. Either argument
 * may be NULL. Returns NULL for an unknown driver. */
const struct known_driver *known_driver_of(const struct driver *driver,
                                           const struct platform *platform);
bool driver_has_trait(const struct driver *driver, const struct platform *platform,
                      enum driver_trait trait);
