/* The GPUs that the system knows and no platform offers, and the drivers that could. */
#pragma once

#include "doctor/help.h"
#include "doctor/lab.h"

/* Any of the drivers may be NULL. */
struct missing {
    struct gpu gpu;
    const struct known_driver *own, *mesa;
    /* Its maker's that is installed. An old release of another than its own may be for it too. */
    const struct known_driver *present;
};

typedef LIST(struct missing) missing_list;

/* Leaves out those that are for other jobs, those that `hide` names, and those whose driver a rule
 * keeps unopened. */
missing_list missing_gpus(struct arena *arena, const struct lab *lab);
/* Whether one of them may be this driver's. */
bool may_lack_gpu(struct arena *arena, const struct lab *lab, const struct driver *driver);
bool lacks_gpu_in_wsl(const struct lab *lab);
/* Whether the device is that GPU, as far as can be told. */
bool may_be(const struct candidate *candidate, const struct adapter *adapter);
/* Whether the driver has a device, hidden or not, that may be that GPU. NULL stands for any driver,
 * or for any GPU. */
bool driver_offers(const struct startup *startup, const struct driver *driver,
                   const struct gpu *gpu);
/* The maker's GPUs that this process may use. */
gpu_list gpus_of_maker(struct arena *arena, const struct lab *lab, enum vendor maker);
/* "the AMD GPU 1002:67df at 0000:0e:00.0". */
const char *describe_gpu(struct arena *arena, const struct gpu *gpu);
