/* A device set holds the devices of one visible platform. Start-up makes the first set. Every query
 * asks the driver again, and if the handles have changed, builds a new set and publishes it by
 * compare-and-swap. A set is never modified, and is freed only with the view. */
#pragma once

#include "view/view.h"

struct device_set {
    struct arena arena;
    bool owned_by_startup; /* the set is in start-up's arena, and not in its own */
    struct device_set *previous;
    device_list devices;  /* in the driver's order, including hidden devices */
    LIST(size_t) visible; /* indexes into devices, best first */
};

/* Creates the first set for each platform whose devices start-up has ranked. */
void device_sets_begin(struct arena *arena, const struct view *view);
/* Gets the platform's up-to-date set. An error is the driver's own or CL_OUT_OF_HOST_MEMORY, and
 * changes nothing. */
cl_int device_set_get(const struct view *view, struct visible_platform *platform,
                      const struct device_set **set);
/* Returns NULL if the set has no such device. The set may be NULL. */
const struct device *device_set_find(const struct device_set *set, cl_device_id handle);
void device_sets_free(const struct view *view);

/* Returns a copy of all drivers for ranking again, in which each visible platform has its latest
 * devices. With `thorough`, it also queries their memory. */
driver_list current_drivers(struct arena *arena, const struct view *view, bool thorough);
