/* Implements os/gpu_memory.h, for which POSIX systems have no source. */
#include "os/gpu_memory.h"

struct gpu_memory os_gpu_memory(uint32_t vendor_id, const char *name)
{
    (void)vendor_id, (void)name;
    return (struct gpu_memory){.is_known = false};
}
