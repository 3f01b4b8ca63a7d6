/* Describes how `clshim-enable on` has changed the order of platforms and devices. */
#pragma once

#include "common/layer_check.h"

/* set_option is what clshim-set needs to write a rule for the same programs: " --system", or "". */
void describe_change(struct arena *arena, struct buffer *text, const struct layer_check *before,
                     const struct layer_check *after, const char *set_option);
