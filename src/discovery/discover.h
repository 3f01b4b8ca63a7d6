/* Finds the drivers of this machine, without opening any. */
#pragma once

#include "policy/settings.h"

/* Returns one entry for each registered library, however often it is registered. Problems are added
 * to the settings. `loaded` lists libraries that another loader has already opened, which are
 * included even if no registration is found for them. */
driver_list discover(struct arena *arena, struct settings *settings, string_list loaded);
/* Returns the known drivers that are installed but not registered, if the settings allow such
 * drivers. With only_if_named, it returns just those that `prefer` or `only` names by vendor or by
 * driver word, such as "pocl". */
driver_list discover_unregistered(struct arena *arena, struct settings *settings,
                                  const driver_list *registered, bool only_if_named);
