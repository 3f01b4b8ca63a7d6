/* Explains the ranking in words, for the log and for clshim-list. */
#pragma once

#include "policy/rank.h"

/* Says why a device has its position, or why it is hidden. */
const char *explain_rank(struct arena *arena, const struct ranked_device *ranked,
                         const struct rules *rules);
/* Returns the name of the driver's first registration, without ".icd". */
const char *driver_label(struct arena *arena, const struct driver *driver);
/* Returns the product name, with the driver's name for the device if that differs. For an empty
 * platform, it returns the platform's name. */
const char *candidate_name(struct arena *arena, const struct candidate *candidate);
