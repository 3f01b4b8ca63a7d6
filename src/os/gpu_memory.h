/* What the system can say of a GPU's memory without starting that GPU. */
#pragma once

#include "base/text.h"

struct gpu_memory {
    bool is_known, is_unified;
    uint64_t bytes;
};

/* Of the GPU with that maker, and with that name in the system's own list. Only Windows tells. */
struct gpu_memory os_gpu_memory(uint32_t vendor_id, const char *name);
