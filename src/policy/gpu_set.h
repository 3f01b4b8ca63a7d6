/* Physical GPUs, and sets of them that can be searched by any fact. */
#pragma once

#include "base/map.h"
#include "policy/classify.h"

struct physical_gpu {
    struct adapter adapter;
    enum vendor maker;
    bool is_listed; /* by the system; any other is known only from a driver */
    bool kind_is_known, integrated;
    const char *product;                    /* a driver's name for it, or NULL */
    const char *like_product;               /* the same for another GPU with its PCI id */
    LIST(const struct driver *) registered; /* Windows: the drivers that it registered */
};

/* Where a value is unknown, the GPU has the fact with the value 0. */
enum fact_type {
    FACT_SELF,
    FACT_ADDRESS,
    FACT_SHORT_ADDRESS, /* without the domain */
    FACT_LUID,
    FACT_DXGI_NUMBER,
    FACT_SCREEN,
    FACT_NODE, /* a GPU has one for each of its nodes */
    FACT_MAKER,
    FACT_ID,
    FACT_HAS_OPEN_NODE,
    FACT_REGISTERED,
    FACT_KIND, /* a GPU of unknown kind has both */
    FACT_NAME,
    FACT_MODEL_NUMBER,
};

struct fact {
    enum fact_type type;
    uint64_t value, more;
};

struct fact address_fact(const struct pci_address *pci);
struct fact luid_fact(const uint8_t *luid);
struct fact maker_fact(enum vendor maker, uint32_t vendor_id);
struct fact id_fact(uint32_t vendor_id, uint32_t device_id);
struct fact node_fact(const char *name);
struct fact name_fact(const char *product);

/* Its members keep the system's order. Each type of fact is indexed once, at its first use, so
 * devices that ask the same questions share the same sets. */
struct gpu_set {
    LIST(struct physical_gpu *) members;
    struct map subsets;
    unsigned indexed_types;
};

/* The members that have the fact. NULL stands for the empty set, in the argument too. */
struct gpu_set *gpus_with(struct arena *arena, struct gpu_set *set, struct fact fact);

/* Prepares gpu_set_count for the types from FACT_SELF to FACT_ID. */
void gpu_set_index_identities(struct arena *arena, struct gpu_set *set);
size_t gpu_set_count(const struct gpu_set *set, struct fact fact);
