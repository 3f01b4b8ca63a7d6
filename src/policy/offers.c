#include "policy/offers.h"

static const struct platform *first_platform(const struct offers *offers,
                                             const struct physical_gpu *gpu, uint32_t partition)
{
    const struct platform **platform =
        map_find(&offers->first_platform, MAP_KEY((uintptr_t)gpu, partition));
    return platform ? *platform : NULL;
}

static void add_gpu(struct arena *arena, struct offers *offers, const struct physical_gpu *gpu,
                    const struct candidate *device)
{
    const struct platform **platform =
        map_get(arena, &offers->first_platform, MAP_KEY((uintptr_t)gpu, device->partition),
                sizeof *platform);
    if (*platform)
        return;
    *platform = device->platform;
    if (gpu->is_listed && !device->partition &&
        classify_vendor_id(gpu->adapter.vendor_id) != VENDOR_OTHER)
        offers->known_makers_gpus++;
}

void offers_add(struct arena *arena, struct offers *offers, const struct candidate *device)
{
    const struct gpu_set *possible = device->possible_gpus;
    if (device->gpu)
        add_gpu(arena, offers, device->gpu, device);
    if (!possible || device->may_be_another)
        return;
    /* If one platform has as many of these devices as there are possible GPUs, it offers them
     * all. */
    size_t *seen = map_get(
        arena, &offers->devices_per_set,
        MAP_KEY((uintptr_t)possible, device->partition, (uintptr_t)device->platform), sizeof *seen);
    if (++*seen == possible->members.count)
        FOR_EACH (gpu, possible->members)
            add_gpu(arena, offers, *gpu, device);
}

bool is_offered_already(struct arena *arena, struct offers *offers, const struct candidate *device)
{
    const struct gpu_set *possible = device->possible_gpus;
    if (!possible) {
        const struct platform *first = first_platform(offers, device->gpu, device->partition);
        return first && first != device->platform;
    }
    size_t *offered = map_get(arena, &offers->offered_per_set,
                              MAP_KEY((uintptr_t)possible, device->partition), sizeof *offered);
    while (*offered < possible->members.count &&
           first_platform(offers, possible->members.items[*offered], device->partition))
        ++*offered;
    return *offered == possible->members.count && !device->may_be_another;
}
