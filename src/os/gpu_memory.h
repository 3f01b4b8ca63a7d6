/* Asks the system about a GPU's memory, without starting that GPU. */
#pragma once

#include "base/text.h"

struct gpu_memory {
    bool is_known, is_unified;
    uint64_t bytes;
};

/* Looks up the GPU with this vendor id and name in the system's list. Only Windows has an
 * answer. */
struct gpu_memory os_gpu_memory(uint32_t vendor_id, const char *name);
