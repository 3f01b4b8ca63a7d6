/* Collects the properties of the visible platforms and devices, for --verbose. */
#pragma once

#include "common/properties.h"
#include "common/listing.h"

typedef LIST(struct detail) detail_list;

struct owned_property {
    const void *owner; /* This is a platform or a device in the listing. */
    struct detail detail;
};

typedef LIST(struct owned_property) property_table;

/* Queries each driver in a separate probe, because a driver that crashes on one of these queries
 * may still work for programs. */
property_table query_visible_properties(struct arena *arena, const struct listing *listing);

detail_list platform_details(struct arena *arena, property_table all,
                             const struct platform *platform);
/* Returns the device's properties, with its PCI address and other ids added after the vendor id. */
detail_list device_details(struct arena *arena, property_table all,
                           const struct candidate *candidate);
