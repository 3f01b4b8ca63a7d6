/* The commands that change variables as a fix asks. */
#pragma once

#include "doctor/lab.h"

/* The commands in backticks. Where the config can hold a variable they are clshim-set's, so that
 * the fix lasts. */
const char *commands_for(struct arena *arena, const struct lab *lab, change_list changes);
/* A space and a sentence, if the user's environment sets a variable that the commands move to the
 * config, since the environment would win again in the next shell. Otherwise "". */
const char *note_on_environment(struct arena *arena, const struct lab *lab, change_list changes);
