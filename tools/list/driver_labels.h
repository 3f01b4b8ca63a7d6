/* Gives each driver a name that is unique in clshim-list's tables. */
#pragma once

#include "policy/inventory.h"

/* Returns the driver's label. If another driver has the same label, the result includes enough of
 * the end of the library's path to distinguish the two. */
const char *distinct_label(struct arena *arena, const driver_list *drivers,
                           const struct driver *driver);
