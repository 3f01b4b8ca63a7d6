/* Which physical GPU each device is. Every rule and tool goes by this one answer. */
#pragma once

#include "policy/candidate.h"

/* Every device and empty platform. adapters are the GPUs that the system knows, in its order. */
candidate_list identify(struct arena *arena, const driver_list *drivers, adapter_list adapters);

/* Never within a platform, which may put several devices on one GPU (tiles, MIG). */
enum match same_gpu(const struct candidate *a, const struct candidate *b);
