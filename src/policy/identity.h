/* Identifies the physical GPU behind each device. Every rule and every tool uses this result. */
#pragma once

#include "policy/candidate.h"

/* Returns a candidate for every device and for every empty platform. `adapters` is the system's
 * list of GPUs, in the system's order. */
candidate_list identify(struct arena *arena, const driver_list *drivers, adapter_list adapters);

/* Whether two devices are the same GPU. Devices of one platform never count as the same, because a
 * platform may split one GPU into several devices (tiles, MIG). */
enum match same_gpu(const struct candidate *a, const struct candidate *b);
