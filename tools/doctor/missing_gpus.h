/* The GPUs that the system lists but no platform offers, and the drivers that could offer them. */
#pragma once

#include "doctor/driver_info.h"
#include "doctor/experiments.h"

/* A missing GPU, its vendor's driver for it, and Mesa's. Each of the drivers may be NULL. */
struct missing_gpu {
    struct gpu gpu;
    const struct known_driver *vendor_driver, *mesa;
    /* The vendor's driver that is installed. It may differ from vendor_driver, since an old release
     * of the vendor's newer driver can support the GPU too. */
    const struct known_driver *installed_driver;
};

typedef LIST(struct missing_gpu) missing_gpu_list;

/* Leaves out the GPUs that belong to other jobs, that `hide` names, or whose driver a rule
 * excludes. */
missing_gpu_list missing_gpus(struct arena *arena, const struct doctor *doctor);
/* Whether a GPU is missing that this driver might offer. */
bool may_lack_gpu(struct arena *arena, const struct doctor *doctor, const struct driver *driver);
/* WSL lists no GPUs, so one counts as missing there if no platform offers any. */
bool lacks_gpu_in_wsl(const struct doctor *doctor);
bool any_gpu_is_missing(struct arena *arena, const struct doctor *doctor);
/* Whether the device may be that GPU, as far as its identity is known. */
bool device_may_be_gpu(const struct candidate *candidate, const struct adapter *adapter);
/* Whether the driver has a device, hidden or not, that may be that GPU. NULL stands for any driver,
 * or for any GPU. */
bool driver_offers(const struct startup *startup, const struct driver *driver,
                   const struct gpu *gpu);
/* Returns the vendor's GPUs that this process may use. */
gpu_list gpus_of_vendor(struct arena *arena, const struct doctor *doctor, enum vendor vendor);
/* Returns a phrase such as "the AMD GPU 1002:67df at 0000:0e:00.0". */
const char *describe_gpu(struct arena *arena, const struct gpu *gpu);
