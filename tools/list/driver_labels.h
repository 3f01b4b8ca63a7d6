/* What a table calls each driver. */
#pragma once

#include "policy/inventory.h"

/* The driver's label. If another driver has the same one, this has as much of the end of the
 * library's path as tells the two apart. */
const char *distinct_label(struct arena *arena, const driver_list *drivers,
                           const struct driver *driver);
