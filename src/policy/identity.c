/* Matches devices with physical GPUs in rounds, beginning with the devices that have the most exact
 * address. evidence.c gives the GPUs that a single device could be. This file adds what follows
 * from a driver's whole list, and lets each round use the results of the earlier ones. */
#include "policy/identity.h"

#include "policy/evidence.h"

#include <stdlib.h>
#include <string.h>

enum address_quality { ADDRESS_AND_LUID, LUID_ONLY, WHOLE_ADDRESS, SHORT_ADDRESS, NO_ADDRESS };

/* The search for one device's GPU. */
struct gpu_lookup {
    struct candidate *device;
    enum address_quality quality;
    struct possible_gpus possible;
};

typedef LIST(struct gpu_lookup) lookup_list;

/* Devices of one driver that have the same possible GPUs. */
struct lookup_group {
    struct gpu_set *gpus;
    LIST(struct gpu_lookup *) lookups;
};

/* The state that all rounds share. */
struct matching {
    LIST(struct physical_gpu *) gpus;
    struct map by_location; /* the GPUs that the system does not list */
    struct map taken;       /* the (driver, GPU, partition) triples that are already matched */
};

static enum address_quality address_quality(const struct adapter *own)
{
    if (adapter_has_luid(own))
        return own->pci.known ? ADDRESS_AND_LUID : LUID_ONLY;
    if (!own->pci.known)
        return NO_ADDRESS;
    return own->pci.lacks_domain ? SHORT_ADDRESS : WHOLE_ADDRESS;
}

static struct physical_gpu *add_gpu(struct arena *arena, struct matching *matching,
                                    const struct adapter *adapter, enum vendor maker)
{
    struct physical_gpu *gpu = arena_alloc(arena, 1, sizeof *gpu);
    *gpu = (struct physical_gpu){*adapter, maker, .kind_is_known = adapter->isa != NULL};
    gpu->integrated = adapter->isa && is_integrated_by_name(maker, adapter->isa);
    return *LIST_ADD(arena, matching->gpus) = gpu;
}

/* Returns the record of a GPU that the system does not list. Devices that report the same location
 * get the same record. */
static struct physical_gpu *find_or_add_unlisted_gpu(struct arena *arena, struct matching *matching,
                                                     const struct adapter *own, enum vendor maker)
{
    enum address_quality quality = address_quality(own);
    if (quality == NO_ADDRESS)
        return add_gpu(arena, matching, own, maker);
    struct gpu_attribute at =
        own->pci.known ? address_attribute(&own->pci) : luid_attribute(own->luid);
    struct physical_gpu **gpu =
        map_get(arena, &matching->by_location, MAP_KEY(at.value, at.more, maker << 8 | at.type),
                sizeof *gpu);
    if (!*gpu)
        *gpu = add_gpu(arena, matching, own, maker);
    return *gpu;
}

static struct gpu_set *all_gpus(struct arena *arena, const struct matching *matching)
{
    struct gpu_set *all = arena_alloc(arena, 1, sizeof *all);
    FOR_EACH (gpu, matching->gpus)
        *LIST_ADD(arena, all->members) = *gpu;
    return all;
}

static struct map_key taken_key(const struct gpu_lookup *lookup, const struct physical_gpu *gpu)
{
    return MAP_KEY((uintptr_t)lookup->device->driver, (uintptr_t)gpu, lookup->possible.partition);
}

static bool is_matched(const struct gpu_lookup *lookup)
{
    return lookup->device->gpu || lookup->device->possible_gpus;
}

static void set_gpu(struct arena *arena, struct matching *matching, struct gpu_lookup *lookup,
                    struct physical_gpu *gpu)
{
    lookup->device->gpu = gpu;
    map_get(arena, &matching->taken, taken_key(lookup, gpu), 1);
}

static void set_possible_gpus(struct arena *arena, struct gpu_lookup *lookup, struct gpu_set *gpus,
                              bool may_be_another)
{
    gpu_set_index_identities(arena, gpus);
    lookup->device->possible_gpus = gpus;
    lookup->device->may_be_another = may_be_another;
}

/* Returns the GPUs that no other device of this driver has taken. If there are more GPUs than the
 * driver has devices, removing some could not decide a match, so the set is returned as it is. */
static struct gpu_set *not_taken(struct arena *arena, const struct matching *matching,
                                 const struct gpu_lookup *lookup, struct gpu_set *gpus,
                                 size_t device_count)
{
    if (gpus->members.count > device_count)
        return gpus;
    struct gpu_set *left = arena_alloc(arena, 1, sizeof *left);
    FOR_EACH (gpu, gpus->members)
        if (!map_find(&matching->taken, taken_key(lookup, *gpu)))
            *LIST_ADD(arena, left->members) = *gpu;
    return left->members.count == gpus->members.count ? gpus : left;
}

/* Whether the driver lists exactly these GPUs, in the order of their render nodes. */
static bool is_in_node_order(const struct lookup_group *group, const struct gpu_set *gpus)
{
    const struct candidate *first = group->lookups.items[0]->device;
    if (gpus->members.count != group->lookups.count ||
        !driver_has_trait(first->driver, first->platform, TRAIT_LISTS_BY_NODE))
        return false;
    FOR_EACH (gpu, gpus->members)
        if (!(*gpu)->adapter.render_node)
            return false;
    return true;
}

enum pass {
    NODE_ORDER_ONLY,
    IF_ENOUGH_GPUS, /* ignores evidence that leaves fewer GPUs than devices */
    LAST_PASS,
};

static void match_group(struct arena *arena, struct matching *matching,
                        const struct lookup_group *group, size_t device_count, enum pass pass)
{
    struct gpu_set *gpus =
        not_taken(arena, matching, group->lookups.items[0], group->gpus, device_count);
    size_t count = group->lookups.count;
    bool in_order = is_in_node_order(group, gpus), too_few = gpus->members.count < count;
    if (!gpus->members.count || (pass == NODE_ORDER_ONLY && !in_order) ||
        (pass == IF_ENOUGH_GPUS && too_few))
        return;
    for (size_t i = 0; i < count; i++) {
        struct gpu_lookup *lookup = group->lookups.items[i];
        bool may_be_another = too_few || lookup->possible.may_be_remote;
        if (in_order || (gpus->members.count == 1 && !may_be_another))
            set_gpu(arena, matching, lookup, gpus->members.items[i]);
        else
            set_possible_gpus(arena, lookup, gpus, may_be_another);
        if (gpus->members.count == count && !may_be_another)
            map_get(arena, &matching->taken, taken_key(lookup, gpus->members.items[i]), 1);
    }
}

/* Sorts first the groups that are likeliest to take their GPUs, which leaves fewer for the rest. */
static int most_certain_first(const void *left, const void *right)
{
    const struct lookup_group *a = *(struct lookup_group *const *)left,
                              *b = *(struct lookup_group *const *)right;
    int order = COMPARE(a->lookups.items[0]->possible.may_be_remote,
                        b->lookups.items[0]->possible.may_be_remote);
    if (!order)
        order = COMPARE(a->gpus->members.count, b->gpus->members.count);
    return order ? order : COMPARE(a->lookups.items[0], b->lookups.items[0]);
}

static void match_by(struct arena *arena, struct matching *matching, lookup_list lookups,
                     enum evidence evidence, enum pass pass)
{
    struct map by_gpus = {0};
    LIST(struct lookup_group *) groups = {0};
    FOR_EACH (lookup, lookups) {
        const struct possible_gpus *possible = &lookup->possible;
        struct gpu_set *gpus = possible->by[evidence];
        if (is_matched(lookup) || !gpus ||
            (pass == IF_ENOUGH_GPUS && gpus == possible->by[evidence - 1]))
            continue;
        struct lookup_group *group = map_get(
            arena, &by_gpus, MAP_KEY((uintptr_t)gpus, possible->partition, possible->may_be_remote),
            sizeof *group);
        if (!group->gpus)
            *LIST_ADD(arena, groups) = group;
        group->gpus = gpus;
        *LIST_ADD(arena, group->lookups) = lookup;
    }
    LIST_SORT(groups, most_certain_first);
    size_t device_count = facts_device_count(&lookups.items[0].device->driver->facts);
    FOR_EACH (group, groups)
        match_group(arena, matching, *group, device_count, pass);
}

/* Returns the one GPU at the device's location, or NULL. Several devices may share a location, as
 * tiles do. An address without its domain is not enough for a GPU that the system does not list,
 * since another domain may have an unknown GPU at that address. */
static struct physical_gpu *gpu_matched_by_location(const struct gpu_lookup *lookup)
{
    const struct gpu_set *gpus = lookup->possible.by[EVIDENCE_IDS];
    if (!lookup->possible.matched_by_location || gpus->members.count > 1)
        return NULL;
    struct physical_gpu *gpu = gpus->members.items[0];
    return gpu->is_listed || lookup->quality != SHORT_ADDRESS ? gpu : NULL;
}

static void match_driver_devices(struct arena *arena, struct matching *matching,
                                 struct gpu_set *known, lookup_list lookups)
{
    FOR_EACH (lookup, lookups) {
        lookup->possible = possible_gpus(arena, known, lookup->device);
        lookup->device->partition = lookup->possible.partition;
        if (gpu_matched_by_location(lookup))
            set_gpu(arena, matching, lookup, gpu_matched_by_location(lookup));
    }
    match_by(arena, matching, lookups, EVIDENCE_ACCESS, NODE_ORDER_ONLY);
    for (enum evidence evidence = EVIDENCE_NAME; evidence > EVIDENCE_IDS; evidence--)
        match_by(arena, matching, lookups, evidence, IF_ENOUGH_GPUS);
    match_by(arena, matching, lookups, EVIDENCE_IDS, LAST_PASS);
    FOR_EACH (lookup, lookups) {
        const struct candidate *device = lookup->device;
        if (!is_matched(lookup))
            set_gpu(arena, matching, lookup,
                    find_or_add_unlisted_gpu(arena, matching, &device->identity,
                                             is_gpu(device->kind) ? device->vendor : VENDOR_OTHER));
    }
}

static void merge_device_into_gpu(struct physical_gpu *gpu, const struct candidate *device)
{
    struct adapter *known = &gpu->adapter;
    const struct adapter *own = &device->identity;
    if (!known->pci.known)
        known->pci = own->pci;
    if (!adapter_has_luid(known))
        memcpy(known->luid, own->luid, LUID_SIZE);
    if (!known->vendor_id)
        known->vendor_id = own->vendor_id;
    if (!known->device_id)
        known->device_id = own->device_id;
    if (!is_gpu(device->kind))
        return;
    if (gpu->maker == VENDOR_OTHER)
        gpu->maker = device->vendor;
    if (!gpu->product || (!model_number(gpu->product) && model_number(device->product)))
        gpu->product = device->product;
    gpu->kind_is_known = true;
    /* HSA_OVERRIDE_GFX_VERSION changes the ISA in a device's name, but not the kernel's ISA. */
    gpu->integrated |=
        device->kind == KIND_IGFX && (!known->isa || device->device->unified_memory ||
                                      is_integrated_by_name(gpu->maker, device->product));
}

/* Gives each GPU the product name of any GPU with the same PCI id. A mask variable may hide one of
 * two identical cards from a driver, and the name must not then decide between them. */
static void share_products(struct arena *arena, const struct matching *matching)
{
    struct map by_id = {0};
    FOR_EACH (gpu, matching->gpus) {
        const struct adapter *ids = &(*gpu)->adapter;
        if ((*gpu)->product && ids->device_id)
            *(const char **)map_get(arena, &by_id, MAP_KEY(ids->vendor_id, ids->device_id),
                                    sizeof(char *)) = (*gpu)->product;
    }
    FOR_EACH (gpu, matching->gpus) {
        const struct adapter *ids = &(*gpu)->adapter;
        const char **product = map_find(&by_id, MAP_KEY(ids->vendor_id, ids->device_id));
        (*gpu)->same_id_product = product ? *product : NULL;
    }
}

/* Removes and returns the leading lookups that have the same address quality as the first, and
 * optionally the same driver. */
static lookup_list take_equal_prefix(lookup_list *list, bool of_one_driver)
{
    lookup_list prefix = {.items = list->items};
    while (prefix.count < list->count &&
           prefix.items[prefix.count].quality == prefix.items->quality &&
           (!of_one_driver ||
            prefix.items[prefix.count].device->driver == prefix.items->device->driver))
        prefix.count++;
    list->items += prefix.count;
    list->count -= prefix.count;
    return prefix;
}

/* The GPUs are updated only after the round, so that no match depends on the order of the
 * drivers. */
static void match_round(struct arena *arena, struct matching *matching, lookup_list round)
{
    share_products(arena, matching);
    struct gpu_set *known = all_gpus(arena, matching);
    for (lookup_list rest = round; rest.count;)
        match_driver_devices(arena, matching, known, take_equal_prefix(&rest, true));
    FOR_EACH (lookup, round)
        if (lookup->device->gpu)
            merge_device_into_gpu(lookup->device->gpu, lookup->device);
}

static void add_system_gpus(struct arena *arena, struct matching *matching,
                            const driver_list *drivers, adapter_list adapters)
{
    FOR_EACH (adapter, adapters)
        add_gpu(arena, matching, adapter, classify_vendor_id(adapter->vendor_id))->is_listed = true;
    /* Without DXGI, the registrations still show which adapter each driver came from. */
    FOR_EACH (driver, *drivers)
        FOR_EACH (registration, driver->registrations) {
            const struct adapter *adapter = &registration->adapter;
            if (!adapters.count && adapter_has_luid(adapter))
                find_or_add_unlisted_gpu(arena, matching, adapter,
                                         classify_vendor_id(adapter->vendor_id))
                    ->is_listed = true;
        }

    struct gpu_set *all = all_gpus(arena, matching);
    FOR_EACH (driver, *drivers)
        FOR_EACH (registration, driver->registrations) {
            const struct adapter *by = &registration->adapter;
            struct gpu_set *gpus = NULL;
            if (adapter_has_luid(by))
                gpus = gpus_with(arena, all, luid_attribute(by->luid));
            else if (by->device_id)
                gpus = gpus_with(arena, all, id_attribute(by->vendor_id, by->device_id));
            for (size_t i = 0; gpus && i < gpus->members.count; i++)
                *LIST_ADD(arena, gpus->members.items[i]->registered) = driver;
        }
}

static bool may_be_same_adapter(const struct adapter *a, const struct adapter *b)
{
    if (a->device_id && b->device_id && a->device_id != b->device_id)
        return false;
    if (a->pci.known && b->pci.known)
        return pci_is_at(&a->pci, &b->pci) || pci_is_at(&b->pci, &a->pci);
    return !adapter_has_luid(a) || !adapter_has_luid(b) || memcmp(a->luid, b->luid, LUID_SIZE) == 0;
}

static bool is_borrowed(const struct candidate *device)
{
    bool by_another = false;
    FOR_EACH (registration, device->driver->registrations) {
        if (!adapter_has_luid(&registration->adapter) && !registration->adapter.device_id)
            continue;
        if (may_be_same_adapter(&registration->adapter, &device->identity))
            return false;
        by_another = true;
    }
    return by_another;
}

static void apply_match(struct candidate *device, const struct physical_gpu *gpu)
{
    const struct adapter own = device->identity;
    device->identity = gpu->adapter;
    if (own.vendor_id)
        device->identity.vendor_id = own.vendor_id;
    if (adapter_has_luid(&own))
        memcpy(device->identity.luid, own.luid, LUID_SIZE);
    if (device->partition)
        device->identity.pci.function = device->partition;
    if (is_gpu(device->kind))
        device->kind = gpu->integrated ? KIND_IGFX : KIND_DGFX;
    const char *more_specific = model_number(gpu->product) ? gpu->product : gpu->adapter.product;
    if (!model_number(device->product) && model_number(more_specific))
        device->product = more_specific;
}

static candidate_list candidates_as_reported(struct arena *arena, const driver_list *drivers)
{
    size_t most = 0;
    FOR_EACH (driver, *drivers)
        most += driver->facts.platforms.count + facts_device_count(&driver->facts);
    candidate_list candidates = {arena_alloc(arena, most, sizeof(struct candidate)),
                                 .capacity = most};
    FOR_EACH (driver, *drivers)
        FOR_EACH (platform, driver->facts.platforms) {
            if (!platform->devices.count)
                *LIST_ADD(arena, candidates) = (struct candidate){
                    driver, platform, .vendor = classify_vendor(driver, platform, NULL)};
            FOR_EACH (device, platform->devices)
                *LIST_ADD(arena, candidates) =
                    (struct candidate){driver,
                                       platform,
                                       device,
                                       classify_kind(driver, platform, device),
                                       classify_vendor(driver, platform, device),
                                       classify_product(arena, device),
                                       .identity = classify_ids(driver, platform, device)};
        }
    return candidates;
}

static int best_address_first(const void *left, const void *right)
{
    const struct gpu_lookup *a = left, *b = right;
    int order = COMPARE(a->quality, b->quality);
    if (!order && a->device->driver != b->device->driver)
        order = strcmp(a->device->driver->real_path, b->device->driver->real_path);
    return order ? order : COMPARE(a->device, b->device);
}

candidate_list identify(struct arena *arena, const driver_list *drivers, adapter_list adapters)
{
    candidate_list candidates = candidates_as_reported(arena, drivers);
    lookup_list lookups = {0};
    FOR_EACH (candidate, candidates) {
        enum address_quality quality = address_quality(&candidate->identity);
        if (candidate->device && (is_gpu(candidate->kind) || quality != NO_ADDRESS))
            *LIST_ADD(arena, lookups) = (struct gpu_lookup){candidate, .quality = quality};
    }
    LIST_SORT(lookups, best_address_first);

    struct matching matching = {0};
    add_system_gpus(arena, &matching, drivers, adapters);
    while (lookups.count)
        match_round(arena, &matching, take_equal_prefix(&lookups, false));
    FOR_EACH (candidate, candidates) {
        if (candidate->gpu)
            apply_match(candidate, candidate->gpu);
        candidate->borrowed =
            candidate->device && is_gpu(candidate->kind) && is_borrowed(candidate);
    }
    return candidates;
}

static bool could_be(const struct candidate *device, const struct physical_gpu *gpu)
{
    return gpu_set_count(device->possible_gpus,
                         (struct gpu_attribute){ATTRIBUTE_SELF, .value = (uintptr_t)gpu});
}

enum match same_gpu(const struct candidate *a, const struct candidate *b)
{
    if (a->platform == b->platform || a->partition != b->partition)
        return MATCH_NO;
    if (a->gpu && b->gpu)
        return a->gpu == b->gpu ? MATCH_YES : MATCH_NO;
    bool maybe = false;
    if (a->possible_gpus && b->possible_gpus)
        maybe = a->vendor == b->vendor;
    else if (a->possible_gpus)
        maybe = could_be(a, b->gpu);
    else if (b->possible_gpus)
        maybe = could_be(b, a->gpu);
    return maybe && may_be_same_adapter(&a->identity, &b->identity) ? MATCH_MAYBE : MATCH_NO;
}
