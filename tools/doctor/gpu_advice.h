/* Advice for a missing GPU that no experiment brought back, in whole sentences. It names what the
 * doctor can see: the kernel driver, the device nodes, the container, or a driver to install. */
#pragma once

#include "doctor/missing_gpus.h"

const char *advice_for_gpu(struct arena *arena, const struct doctor *doctor,
                           const struct missing_gpu *missing);
const char *advice_for_wsl(struct arena *arena, const struct doctor *doctor);
