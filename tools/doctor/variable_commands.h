/* The commands that a user types to change variables as a fix requires. */
#pragma once

#include "doctor/experiments.h"

/* Returns the commands, each in backticks. Where the config can hold a variable, the command is
 * `clshim-set env`, so that the fix lasts. */
const char *commands_for(struct arena *arena, const struct doctor *doctor,
                         variable_change_list changes);
/* If the commands move a variable from the user's environment to the config, returns a space and a
 * sentence which warns that the environment would win again in the next shell. Otherwise returns
 * "". */
const char *note_on_environment(struct arena *arena, const struct doctor *doctor,
                                variable_change_list changes);
