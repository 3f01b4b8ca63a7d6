#include "policy/evidence.h"

/* Returns the GPUs that have the attribute and the device's PCI id. If there are none, it returns
 * those that have the attribute and an unknown id. */
static struct gpu_set *with_id_and_attribute(struct arena *arena, struct gpu_set *set,
                                             const struct adapter *own, struct gpu_attribute other)
{
    if (!own->device_id)
        return gpus_with(arena, set, other);
    struct gpu_attribute id = id_attribute(own->vendor_id, own->device_id);
    struct gpu_set *subset = gpus_with(arena, gpus_with(arena, set, id), other);
    return subset ? subset : gpus_with(arena, gpus_with(arena, set, id_attribute(0, 0)), other);
}

/* Returns the GPUs at an address or a LUID, except those of another maker. Makers are compared
 * because an address without its domain is ambiguous, and a remote GPU may have a local one's
 * address. */
static struct gpu_set *at_location(struct arena *arena, struct gpu_set *all,
                                   const struct candidate *device, struct gpu_attribute location)
{
    const struct adapter *own = &device->identity;
    if (!is_gpu(device->kind) || !device->vendor)
        return with_id_and_attribute(arena, all, own, location);
    struct gpu_set *set = with_id_and_attribute(
        arena, gpus_with(arena, all, maker_attribute(device->vendor, 0)), own, location);
    return set ? set
               : with_id_and_attribute(
                     arena, gpus_with(arena, all, maker_attribute(VENDOR_OTHER, 0)), own, location);
}

static struct gpu_set *by_location(struct arena *arena, struct gpu_set *all,
                                   const struct candidate *device, uint32_t *partition)
{
    const struct adapter *own = &device->identity;
    struct gpu_set *set = NULL;
    if (own->pci.known)
        set = at_location(arena, all, device, address_attribute(&own->pci));
    if (!set && adapter_has_luid(own))
        set = at_location(arena, all, device, luid_attribute(own->luid));
    if (set || !own->pci.function || device->vendor != VENDOR_AMD)
        return set;
    /* AMD's kernel driver reports a compute partition's number as a PCI function. */
    struct pci_address card = own->pci;
    card.function = 0;
    set = at_location(arena, all, device, address_attribute(&card));
    *partition = set ? own->pci.function : 0;
    return set;
}

static struct gpu_attribute registered_attribute(const struct candidate *device)
{
    return (struct gpu_attribute){ATTRIBUTE_REGISTERED, .value = (uintptr_t)device->driver};
}

/* Returns the GPUs of the device's maker, except those that are known to be at another location. */
static struct gpu_set *by_maker(struct arena *arena, struct gpu_set *all,
                                const struct candidate *device)
{
    const struct adapter *own = &device->identity;
    struct gpu_set *set = NULL;
    if (device->vendor || own->vendor_id)
        set = gpus_with(arena, all, maker_attribute(device->vendor, own->vendor_id));
    /* Without DXGI, the maker of an adapter is unknown. */
    if (!set)
        set = gpus_with(arena, gpus_with(arena, all, maker_attribute(VENDOR_OTHER, 0)),
                        registered_attribute(device));
    if (own->pci.known)
        set = gpus_with(arena, set, (struct gpu_attribute){.type = ATTRIBUTE_ADDRESS});
    if (adapter_has_luid(own))
        set = gpus_with(arena, set, (struct gpu_attribute){.type = ATTRIBUTE_LUID});
    if (!own->device_id)
        return set;
    struct gpu_set *subset = gpus_with(arena, set, id_attribute(own->vendor_id, own->device_id));
    return subset ? subset : gpus_with(arena, set, id_attribute(0, 0));
}

static bool is_mesa_device(const struct candidate *device)
{
    return driver_has_trait(device->driver, device->platform, TRAIT_LISTS_BY_NODE);
}

/* Narrows the set to the GPUs that the driver can reach. The render node is no evidence for
 * NVIDIA's own driver, which needs none, or for a partition, whose node its card does not list. */
static struct gpu_set *by_access(struct arena *arena, struct gpu_set *set,
                                 const struct candidate *device, uint32_t partition)
{
    if (set->members.count == 1)
        return set;
    struct gpu_set *subset = gpus_with(arena, set, registered_attribute(device));
    if (!subset && !partition && (device->vendor != VENDOR_NVIDIA || is_mesa_device(device)))
        subset =
            gpus_with(arena, set, (struct gpu_attribute){ATTRIBUTE_HAS_OPEN_NODE, .value = true});
    return subset ? subset : set;
}

/* Narrows the set by kind, if that is reliable. A driver that runs on top of another API may report
 * any GPU as discrete. */
static struct gpu_set *by_kind(struct arena *arena, struct gpu_set *set,
                               const struct candidate *device)
{
    bool is_reliable = device->kind == KIND_IGFX || is_mesa_device(device) ||
                       platform_is_from_device_maker(device->platform, device->device);
    return is_reliable ? gpus_with(arena, set,
                                   (struct gpu_attribute){ATTRIBUTE_KIND, .value = device->kind})
                       : set;
}

static struct gpu_set *by_name(struct arena *arena, struct gpu_set *set,
                               const struct candidate *device)
{
    struct gpu_set *subset = gpus_with(arena, set, name_attribute(device->product));
    /* An address that classify_ids distrusts is still probably right for an integrated GPU. */
    if (!subset && device->kind == KIND_IGFX && device->device->pci.known)
        subset = gpus_with(arena, set, address_attribute(&device->device->pci));
    struct gpu_attribute model = {.type = ATTRIBUTE_MODEL_NUMBER};
    for (const char *rest = device->product; !subset && (model.value = next_model_number(&rest));)
        subset = gpus_with(arena, set, model);
    if (subset)
        return subset;
    return model_number(device->product) ? gpus_with(arena, set, model) : set;
}

static bool offers_only_local_gpus(const struct candidate *device)
{
    const struct known_driver *known = known_driver_of(device->driver, device->platform);
    return known ? !(known->traits & TRAIT_MAY_BE_REMOTE)
                 : platform_is_from_device_maker(device->platform, device->device);
}

struct possible_gpus possible_gpus(struct arena *arena, struct gpu_set *all,
                                   const struct candidate *device)
{
    struct possible_gpus possible = {0};
    struct gpu_set *set = by_location(arena, all, device, &possible.partition);
    possible.matched_by_location = set != NULL;
    if (!set && is_gpu(device->kind))
        set = by_maker(arena, all, device);
    if (!set)
        return possible;
    possible.by[EVIDENCE_IDS] = set;
    possible.by[EVIDENCE_ACCESS] = set = by_access(arena, set, device, possible.partition);
    for (enum evidence evidence = EVIDENCE_KIND; evidence <= EVIDENCE_NAME; evidence++) {
        struct gpu_set *subset = set;
        if (!possible.matched_by_location)
            subset = evidence == EVIDENCE_KIND ? by_kind(arena, set, device)
                                               : by_name(arena, set, device);
        /* The system's list is complete, so a local device is one of its GPUs whatever its name. A
         * list that comes only from drivers may be incomplete, so there a mismatch means another
         * GPU. */
        if (!subset && !set->members.items[0]->is_listed)
            return (struct possible_gpus){0};
        if (subset)
            set = subset;
        else if (!offers_only_local_gpus(device))
            possible.may_be_remote = true;
        possible.by[evidence] = set;
    }
    return possible;
}
