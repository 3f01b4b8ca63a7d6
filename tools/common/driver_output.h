/* Captures what a driver prints as it starts, which is often the only explanation of its failure.
 */
#pragma once

#include "startup/state.h"

/* The option that makes clshim-probe send what the driver prints, in place of a reply. */
#define OPTION_CAPTURE_OUTPUT "--capture-output"

/* Starts the driver once more, in a probe. Returns the last few lines that it prints, made
 * printable and separated by "\n". Returns "" if it printed nothing, or cannot be probed. */
const char *driver_output(struct arena *arena, const struct startup *startup,
                          const struct driver *driver);
