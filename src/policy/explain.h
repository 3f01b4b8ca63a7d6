/* The ranking's reasons, in words. The log and clshim-list both print these. */
#pragma once

#include "policy/rank.h"

/* Why a device stands where it does, or why it is not shown. */
const char *explain_place(struct arena *arena, const struct place *place,
                          const struct rules *rules);
/* The first registration's name, without ".icd". */
const char *driver_label(struct arena *arena, const struct driver *driver);
/* The device's name; for an empty platform, its own. */
const char *subject_name(const struct subject *subject);
enum kind subject_kind(const struct subject *subject);
