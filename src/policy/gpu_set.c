#include "policy/gpu_set.h"

#include "base/hash.h"

#include <string.h>

struct gpu_attribute address_attribute(const struct pci_address *pci)
{
    if (!pci->known)
        return (struct gpu_attribute){.type = ATTRIBUTE_ADDRESS};
    uint64_t slot = (uint64_t)pci->bus << 32 | pci->device << 16 | pci->function;
    return pci->lacks_domain
               ? (struct gpu_attribute){ATTRIBUTE_SHORT_ADDRESS, slot, 1}
               : (struct gpu_attribute){ATTRIBUTE_ADDRESS, slot, (uint64_t)pci->domain + 1};
}

struct gpu_attribute luid_attribute(const uint8_t *luid)
{
    struct gpu_attribute attribute = {.type = ATTRIBUTE_LUID};
    memcpy(&attribute.value, luid, LUID_SIZE);
    return attribute;
}

/* A known maker is identified by its enum value, since it may have several vendor ids. */
struct gpu_attribute maker_attribute(enum vendor maker, uint32_t vendor_id)
{
    return (struct gpu_attribute){ATTRIBUTE_MAKER, maker, maker ? 0 : vendor_id};
}

struct gpu_attribute id_attribute(uint32_t vendor_id, uint32_t device_id)
{
    return (struct gpu_attribute){ATTRIBUTE_ID, device_id, device_id ? vendor_id : 0};
}

struct gpu_attribute node_attribute(const char *name)
{
    struct gpu_attribute attribute = {ATTRIBUTE_NODE, .value = HASH_START};
    for (; *name; name++)
        attribute.value = HASH_NUMBERS(attribute.value, (uint64_t)text_fold(*name));
    return attribute;
}

struct gpu_attribute name_attribute(const char *product)
{
    return (struct gpu_attribute){ATTRIBUTE_NAME, .value = hash_text(HASH_START, product)};
}

static struct map_key key_of(struct gpu_attribute attribute)
{
    return MAP_KEY(attribute.type, attribute.value, attribute.more);
}

static void add_attribute(struct arena *arena, struct gpu_set *set, struct physical_gpu *gpu,
                          struct gpu_attribute attribute)
{
    struct gpu_set *subset = map_get(arena, &set->subsets, key_of(attribute), sizeof *subset);
    if (!subset->members.count || subset->members.items[subset->members.count - 1] != gpu)
        *LIST_ADD(arena, subset->members) = gpu;
}

static void add_attributes(struct arena *arena, struct gpu_set *set, struct physical_gpu *gpu,
                           enum attribute_type type)
{
    const struct adapter *adapter = &gpu->adapter;
    const char *product = gpu->product ? gpu->product : gpu->same_id_product;
    struct pci_address pci = adapter->pci;
    struct gpu_attribute attribute = {.type = type};
    switch (type) {
    case ATTRIBUTE_SELF:
        attribute.value = (uintptr_t)gpu;
        break;
    case ATTRIBUTE_ADDRESS:
    case ATTRIBUTE_SHORT_ADDRESS:
        pci.lacks_domain = type == ATTRIBUTE_SHORT_ADDRESS;
        attribute = pci.known ? address_attribute(&pci) : attribute;
        break;
    case ATTRIBUTE_LUID:
        attribute = luid_attribute(adapter->luid);
        break;
    case ATTRIBUTE_DXGI_NUMBER:
        attribute.value = adapter->dxgi_number;
        break;
    case ATTRIBUTE_SCREEN:
        attribute.value = adapter_is_default_gpu(adapter);
        break;
    case ATTRIBUTE_NODE:
        FOR_EACH (node, adapter->nodes)
            add_attribute(arena, set, gpu, node_attribute(*node));
        return;
    case ATTRIBUTE_MAKER:
        attribute = maker_attribute(gpu->maker, adapter->vendor_id);
        break;
    case ATTRIBUTE_ID:
        attribute = id_attribute(adapter->vendor_id, adapter->device_id);
        break;
    case ATTRIBUTE_HAS_OPEN_NODE:
        attribute.value = adapter->render_node != 0;
        break;
    case ATTRIBUTE_REGISTERED:
        FOR_EACH (driver, gpu->registered)
            add_attribute(arena, set, gpu,
                          (struct gpu_attribute){type, .value = (uintptr_t)*driver});
        return;
    case ATTRIBUTE_KIND:
        if (!gpu->kind_is_known)
            add_attribute(arena, set, gpu, (struct gpu_attribute){type, .value = KIND_IGFX});
        attribute.value = gpu->integrated ? KIND_IGFX : KIND_DGFX;
        break;
    case ATTRIBUTE_NAME:
        attribute = product ? name_attribute(product) : attribute;
        break;
    case ATTRIBUTE_MODEL_NUMBER:
        while ((attribute.value = next_model_number(&product)))
            add_attribute(arena, set, gpu, attribute);
        if (model_number(gpu->product))
            return;
        break;
    }
    add_attribute(arena, set, gpu, attribute);
}

static void index_by(struct arena *arena, struct gpu_set *set, enum attribute_type type)
{
    if (set->indexed_types & 1U << type)
        return;
    FOR_EACH (gpu, set->members)
        add_attributes(arena, set, *gpu, type);
    set->indexed_types |= 1U << type;
}

struct gpu_set *gpus_with(struct arena *arena, struct gpu_set *set, struct gpu_attribute attribute)
{
    if (!set)
        return NULL;
    index_by(arena, set, attribute.type);
    struct gpu_set *subset = map_find(&set->subsets, key_of(attribute));
    return subset && subset->members.count == set->members.count ? set : subset;
}

void gpu_set_index_identities(struct arena *arena, struct gpu_set *set)
{
    for (enum attribute_type type = ATTRIBUTE_SELF; type <= ATTRIBUTE_ID; type++)
        index_by(arena, set, type);
}

size_t gpu_set_count(const struct gpu_set *set, struct gpu_attribute attribute)
{
    const struct gpu_set *subset = map_find(&set->subsets, key_of(attribute));
    return subset ? subset->members.count : 0;
}
