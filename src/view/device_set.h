/* A visible platform's devices. The first set is start-up's. Every query asks the driver. If the
 * handles are not those of the current set, it builds a new one and publishes that by
 * compare-and-swap. No set is ever changed, and none is freed before the view is. */
#pragma once

#include "view/view.h"

struct device_set {
    struct arena arena;
    bool owned_by_startup; /* and so is in start-up's arena, and not in its own */
    struct device_set *previous;
    device_list devices;  /* in the driver's order, hidden ones too */
    LIST(size_t) visible; /* indexes, best first */
};

/* Gives each platform the set that start-up has ranked, if it has. */
void device_sets_begin(struct arena *arena, const struct view *view);
/* An error is the driver's own, or CL_OUT_OF_HOST_MEMORY, and leaves everything as it was. */
cl_int device_set_get(const struct view *view, struct visible_platform *platform,
                      const struct device_set **set);
/* NULL if the set, which may be NULL too, has no such device. */
const struct device *device_set_find(const struct device_set *set, cl_device_id handle);
void device_sets_free(const struct view *view);

/* A copy of all drivers, for ranking again, with the devices that each visible platform last had.
 * With thorough, their memory is known too. */
driver_list current_drivers(struct arena *arena, const struct view *view, bool thorough);
