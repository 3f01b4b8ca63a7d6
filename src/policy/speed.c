#include "policy/speed.h"

#include "base/pattern.h"

/* From RDNA on, AMD's own driver reports the number of pairs of compute units. */
static bool counts_pairs(const struct candidate *candidate)
{
    const char *isa = candidate->identity.isa ? candidate->identity.isa : candidate->device->name;
    return platform_is_from_device_maker(candidate->platform, candidate->device) &&
           pattern_matches_all("gfx1???*", isa);
}

/* The size of a compute unit depends on the maker. */
static unsigned lanes_of_compute_unit(const struct candidate *candidate)
{
    if (!is_gpu(candidate->kind))
        return 1;
    switch (candidate->vendor) {
    case VENDOR_NVIDIA:
        return 128;
    case VENDOR_AMD:
        return counts_pairs(candidate) ? 128 : 64;
    case VENDOR_INTEL:
        /* Intel's driver counts execution units, and Mesa counts groups of sixteen. */
        return platform_is_from_device_maker(candidate->platform, candidate->device) ? 8 : 128;
    default:
        return 32;
    }
}

uint64_t estimated_speed(const struct candidate *candidate)
{
    enum { USUAL_MHZ = 1000, MOST_MHZ = 1000000 };
    const struct device *device = candidate->device;
    uint64_t clock =
        device->clock_mhz && device->clock_mhz < MOST_MHZ ? device->clock_mhz : USUAL_MHZ;
    return clock * device->compute_units * lanes_of_compute_unit(candidate);
}
