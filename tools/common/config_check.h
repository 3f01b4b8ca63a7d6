/* Finds settings that the library accepts silently, but that are probably not what the user meant.
 */
#pragma once

#include "startup/state.h"

/* Adds a problem to the start-up's settings for each one. The drivers must have been ranked. */
void check_config(struct arena *arena, struct startup *startup);
