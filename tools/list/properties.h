/* The properties of the visible platforms and devices. */
#pragma once

#include "common/properties.h"
#include "common/listing.h"

typedef LIST(struct detail) detail_list;

struct described {
    const void *owner; /* a platform or a device of the listing */
    struct detail detail;
};

typedef LIST(struct described) description;

/* In probes of their own: a driver that fails on one of these queries still serves programs. */
description describe_visible(struct arena *arena, const struct listing *listing);

detail_list platform_details(struct arena *arena, description all, const struct platform *platform);
/* With the device's identity worked in. */
detail_list device_details(struct arena *arena, description all, const struct candidate *candidate);
