/* What a device is, and who made it, by its own driver's word. identity.h adds the others'. */
#pragma once

#include "policy/known.h"

enum kind { KIND_DGFX, KIND_IGFX, KIND_CPU, KIND_ACCELERATOR, KIND_SOFTWARE };

enum kind classify_kind(const struct driver *driver, const struct platform *platform,
                        const struct device *device);
/* A GPU's own, by id or else by name. Any other device, or NULL for none, has its platform's. */
enum vendor classify_vendor(const struct driver *driver, const struct platform *platform,
                            const struct device *device);
enum vendor classify_vendor_id(uint32_t vendor_id);
bool is_software_vendor(uint32_t vendor_id);

const char *classify_product(struct arena *arena, const struct device *device);
/* The 580 of "RX 580" or "RX580". A lone letter counts: an A770 is no UHD 770. Else 0. */
uint32_t model_number(const char *product);
/* The same, and moves past it. A name may hold several, as "RX 470/480/570" does. */
uint32_t next_model_number(const char **cursor);
/* Its PCI ids, address and LUID, as far as they can be trusted. */
struct adapter classify_ids(const struct driver *driver, const struct platform *platform,
                            const struct device *device);

/* Whether the platform comes from the company that made the device. */
bool platform_is_from_device_maker(const struct platform *platform, const struct device *device);

static inline bool is_gpu(enum kind kind)
{
    return kind == KIND_DGFX || kind == KIND_IGFX;
}
