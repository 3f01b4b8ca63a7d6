/* What the doctor knows of particular drivers. Lists are separated by spaces, a string is NULL
 * where it does not apply, and PCI device ids are patterns for four hex digits. */
#pragma once

#include "system/doctor_support.h"
#include "policy/known.h"

struct package {
    const char *distribution, *name;
    const char *not_in;         /* the code names of the releases that lack it */
    const char *kernel_drivers; /* it is too old for a GPU that has another */
};

struct driver_help {
    const char *library;            /* as in its row of known_drivers */
    const char *source;             /* what to install where no package is known */
    const struct package *packages; /* ends with a NULL name */
    const char *gpus;               /* the ids of its vendor's that it is for */
    const char *kernel_drivers;     /* it needs one of these */
    const char *node;               /* it needs this beside the GPU's own */
    struct change worth_trying;     /* when it does not offer a GPU */
    const char *enabled_by;         /* the variable that lists the Mesa drivers to use */
    const char *container_options;  /* Docker's and Podman's, which give it its GPUs */
    /* Sentences. The first two stand in for installing it. */
    const char *in_container, *in_wsl, *when_slow, *without_node;
    bool works_in_wsl, is_for_any_cpu;
};

struct vendor_help {
    const char *too_old;        /* the ids that no maintained driver is for */
    bool accelerators_are_gpus; /* by PCI class; other vendors' are NPUs and the like */
};

/* Takes NULL too, and then gives an empty row. */
const struct driver_help *help_for(const struct known_driver *known);
const struct driver_help *help_of(const struct driver *driver);
/* Whether it is a GPU for which there is an OpenCL driver, as far as its vendor's row tells. */
bool may_have_driver(struct arena *arena, const struct gpu *gpu);
/* The driver of the GPU's own maker, or NULL. */
const struct known_driver *makers_driver(struct arena *arena, const struct gpu *gpu);
const struct known_driver *mesas_driver(void);
/* What Mesa calls its driver for the GPU, or NULL if it has none. */
const char *mesa_word(struct arena *arena, const struct gpu *gpu);
/* NULL if we know of none on this system. The kernel driver is the GPU's, or NULL. */
const struct package *package_for(struct arena *arena, const struct known_driver *known,
                                  const struct system *system, const char *kernel_driver);
/* Whether a list of patterns, separated by spaces, has one for the text. Takes NULL for either. */
bool is_among(struct arena *arena, const char *text, const char *patterns);
