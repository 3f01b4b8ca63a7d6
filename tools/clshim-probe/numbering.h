/* Lists how a loader numbers the platforms and devices, for clshim-enable on Linux. */
#pragma once

#include "base/text.h"

/* With this option the library argument is a loader, and the reply is plain text with no frames. */
#define TASK_NUMBERING "--numbering"

/* Returns a line for each platform and each device, in the order that a program gets them. The text
 * is never empty. */
const char *numbering_under(struct arena *arena, const char *loader_path);
