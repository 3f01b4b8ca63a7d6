/* The parts of the check for variables that other checks use. */
#pragma once

#include "doctor/experiments.h"

/* Returns the changes that unset the variables without which the driver offers more devices. */
variable_change_list variables_hiding_devices(struct arena *arena, struct doctor *doctor,
                                              const struct driver *driver);
/* If there was no time or no probe to try the driver without its variables, returns a space and a
 * sentence that names them. Otherwise returns "". */
const char *note_on_untried_variables(struct arena *arena, const struct doctor *doctor,
                                      const struct driver *driver);
