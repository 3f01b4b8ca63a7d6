#include "policy/gpu_set.h"

#include "base/hash.h"

#include <string.h>

struct fact address_fact(const struct pci_address *pci)
{
    if (!pci->known)
        return (struct fact){.type = FACT_ADDRESS};
    uint64_t slot = (uint64_t)pci->bus << 32 | pci->device << 16 | pci->function;
    return pci->lacks_domain ? (struct fact){FACT_SHORT_ADDRESS, slot, 1}
                             : (struct fact){FACT_ADDRESS, slot, (uint64_t)pci->domain + 1};
}

struct fact luid_fact(const uint8_t *luid)
{
    struct fact fact = {.type = FACT_LUID};
    memcpy(&fact.value, luid, LUID_SIZE);
    return fact;
}

/* A maker that we know may have several ids. */
struct fact maker_fact(enum vendor maker, uint32_t vendor_id)
{
    return (struct fact){FACT_MAKER, maker, maker ? 0 : vendor_id};
}

struct fact id_fact(uint32_t vendor_id, uint32_t device_id)
{
    return (struct fact){FACT_ID, device_id, device_id ? vendor_id : 0};
}

struct fact node_fact(const char *name)
{
    struct fact fact = {FACT_NODE, .value = HASH_START};
    for (; *name; name++)
        fact.value = HASH_NUMBERS(fact.value, (uint64_t)text_fold(*name));
    return fact;
}

struct fact name_fact(const char *product)
{
    return (struct fact){FACT_NAME, .value = hash_text(HASH_START, product)};
}

static struct map_key key_of(struct fact fact)
{
    return MAP_KEY(fact.type, fact.value, fact.more);
}

static void add_fact(struct arena *arena, struct gpu_set *set, struct physical_gpu *gpu,
                     struct fact fact)
{
    struct gpu_set *subset = map_get(arena, &set->subsets, key_of(fact), sizeof *subset);
    if (!subset->members.count || subset->members.items[subset->members.count - 1] != gpu)
        *LIST_ADD(arena, subset->members) = gpu;
}

static void add_facts(struct arena *arena, struct gpu_set *set, struct physical_gpu *gpu,
                      enum fact_type type)
{
    const struct adapter *adapter = &gpu->adapter;
    const char *product = gpu->product ? gpu->product : gpu->like_product;
    struct pci_address pci = adapter->pci;
    struct fact fact = {.type = type};
    switch (type) {
    case FACT_SELF:
        fact.value = (uintptr_t)gpu;
        break;
    case FACT_ADDRESS:
    case FACT_SHORT_ADDRESS:
        pci.lacks_domain = type == FACT_SHORT_ADDRESS;
        fact = pci.known ? address_fact(&pci) : fact;
        break;
    case FACT_LUID:
        fact = luid_fact(adapter->luid);
        break;
    case FACT_DXGI_NUMBER:
        fact.value = adapter->dxgi_number;
        break;
    case FACT_SCREEN:
        fact.value = adapter_is_screens(adapter);
        break;
    case FACT_NODE:
        FOR_EACH (node, adapter->nodes)
            add_fact(arena, set, gpu, node_fact(*node));
        return;
    case FACT_MAKER:
        fact = maker_fact(gpu->maker, adapter->vendor_id);
        break;
    case FACT_ID:
        fact = id_fact(adapter->vendor_id, adapter->device_id);
        break;
    case FACT_HAS_OPEN_NODE:
        fact.value = adapter->render_node != 0;
        break;
    case FACT_REGISTERED:
        FOR_EACH (driver, gpu->registered)
            add_fact(arena, set, gpu, (struct fact){type, .value = (uintptr_t)*driver});
        return;
    case FACT_KIND:
        if (!gpu->kind_is_known)
            add_fact(arena, set, gpu, (struct fact){type, .value = KIND_IGFX});
        fact.value = gpu->integrated ? KIND_IGFX : KIND_DGFX;
        break;
    case FACT_NAME:
        fact = product ? name_fact(product) : fact;
        break;
    case FACT_MODEL_NUMBER:
        while ((fact.value = next_model_number(&product)))
            add_fact(arena, set, gpu, fact);
        if (model_number(gpu->product))
            return;
        break;
    }
    add_fact(arena, set, gpu, fact);
}

static void index_by(struct arena *arena, struct gpu_set *set, enum fact_type type)
{
    if (set->indexed_types & 1U << type)
        return;
    FOR_EACH (gpu, set->members)
        add_facts(arena, set, *gpu, type);
    set->indexed_types |= 1U << type;
}

struct gpu_set *gpus_with(struct arena *arena, struct gpu_set *set, struct fact fact)
{
    if (!set)
        return NULL;
    index_by(arena, set, fact.type);
    struct gpu_set *subset = map_find(&set->subsets, key_of(fact));
    return subset && subset->members.count == set->members.count ? set : subset;
}

void gpu_set_index_identities(struct arena *arena, struct gpu_set *set)
{
    for (enum fact_type type = FACT_SELF; type <= FACT_ID; type++)
        index_by(arena, set, type);
}

size_t gpu_set_count(const struct gpu_set *set, struct fact fact)
{
    const struct gpu_set *subset = map_find(&set->subsets, key_of(fact));
    return subset ? subset->members.count : 0;
}
