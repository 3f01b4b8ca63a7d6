/* Physical GPUs, and sets of them that can be filtered by any attribute. */
#pragma once

#include "base/map.h"
#include "policy/classify.h"

struct physical_gpu {
    struct adapter adapter;
    enum vendor maker;
    bool is_listed; /* the system lists it; otherwise it is known only from a driver */
    bool kind_is_known, integrated;
    const char *product;                    /* a driver's name for it, or NULL */
    const char *same_id_product;            /* a driver's name for any GPU with its PCI id */
    LIST(const struct driver *) registered; /* Windows: the drivers that it registered */
};

/* If a GPU's value is unknown, it has the attribute with the value 0. */
enum attribute_type {
    ATTRIBUTE_SELF,
    ATTRIBUTE_ADDRESS,
    ATTRIBUTE_SHORT_ADDRESS, /* without the domain */
    ATTRIBUTE_LUID,
    ATTRIBUTE_DXGI_NUMBER,
    ATTRIBUTE_SCREEN,
    ATTRIBUTE_NODE, /* a GPU has one for each of its nodes */
    ATTRIBUTE_MAKER,
    ATTRIBUTE_ID,
    ATTRIBUTE_HAS_OPEN_NODE,
    ATTRIBUTE_REGISTERED,
    ATTRIBUTE_KIND, /* a GPU of unknown kind has both kinds */
    ATTRIBUTE_NAME,
    ATTRIBUTE_MODEL_NUMBER,
};

/* One attribute with its value. `more` is for a value that needs a second word. */
struct gpu_attribute {
    enum attribute_type type;
    uint64_t value, more;
};

struct gpu_attribute address_attribute(const struct pci_address *pci);
struct gpu_attribute luid_attribute(const uint8_t *luid);
struct gpu_attribute maker_attribute(enum vendor maker, uint32_t vendor_id);
struct gpu_attribute id_attribute(uint32_t vendor_id, uint32_t device_id);
struct gpu_attribute node_attribute(const char *name);
struct gpu_attribute name_attribute(const char *product);

/* The members are in the system's order. The set is indexed by each type of attribute at its first
 * use, so devices that filter by the same attributes share the resulting subsets. */
struct gpu_set {
    LIST(struct physical_gpu *) members;
    struct map subsets;
    unsigned indexed_types;
};

/* Returns the members that have the attribute. NULL stands for the empty set, also as the
 * argument. */
struct gpu_set *gpus_with(struct arena *arena, struct gpu_set *set, struct gpu_attribute attribute);

/* Builds the indexes from ATTRIBUTE_SELF to ATTRIBUTE_ID, which gpu_set_count needs. */
void gpu_set_index_identities(struct arena *arena, struct gpu_set *set);
size_t gpu_set_count(const struct gpu_set *set, struct gpu_attribute attribute);
