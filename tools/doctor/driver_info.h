/* What the doctor knows about particular drivers and vendors. Lists are separated by spaces, a
 * string is NULL where it does not apply, and PCI device ids are patterns for four hex digits. */
#pragma once

#include "policy/known.h"
#include "system/doctor_support.h"

struct package {
    const char *distribution, *name;
    const char *not_in;         /* the code names of releases that lack the package */
    const char *kernel_drivers; /* the package is too old for any other kernel driver */
};

struct driver_info {
    const char *library;                 /* as in its row of known_drivers */
    const char *source;                  /* what to install where no package is known */
    const struct package *packages;      /* ends with a NULL name */
    const char *gpus;                    /* the PCI device ids that the driver supports */
    const char *kernel_drivers;          /* the driver needs one of these */
    const char *node;                    /* a device node needed besides the GPU's own */
    struct variable_change worth_trying; /* a variable to try when a GPU is missing */
    const char *container_options;       /* what gives a Docker or Podman container the GPUs */
    /* Advice in whole sentences. The first two replace the advice to install the driver. */
    const char *in_container, *in_wsl, *when_slow, *without_node;
    bool works_in_wsl, is_for_any_cpu;
};

struct vendor_info {
    const char *too_old;        /* the ids that no maintained driver supports */
    bool accelerators_are_gpus; /* for other vendors, that PCI class means an NPU */
};

/* Returns an empty row if known is NULL, or if the table has no row for it. */
const struct driver_info *info_for_known(const struct known_driver *known);
const struct driver_info *info_for_driver(const struct driver *driver);
/* Whether any OpenCL driver exists for the device, as far as its vendor's row tells. */
bool may_have_driver(struct arena *arena, const struct gpu *gpu);
/* Returns the driver that the GPU's vendor makes for it, or NULL. */
const struct known_driver *vendor_driver_for(struct arena *arena, const struct gpu *gpu);
const struct known_driver *rusticl_driver(void);
/* Returns the name of Mesa's driver for the GPU, or NULL if Mesa has none. */
const char *mesa_driver_name(struct arena *arena, const struct gpu *gpu);
/* Returns the driver's package on this system, or NULL if none is known. kernel_driver is the one
 * that is bound to the GPU, or NULL. */
const struct package *package_for(const struct known_driver *known, const struct system *system,
                                  const char *kernel_driver);
