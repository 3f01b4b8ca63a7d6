/* For clshim-enable on Linux: how some loader numbers the platforms and devices. */
#pragma once

#include "base/text.h"

/* The helper's option. Its library is then a loader, and its reply plain text with no frames. */
#define TASK_NUMBERING "--numbering"

/* A line for each platform and each device, in the order that a program gets them. Never empty. */
const char *numbering_under(struct arena *arena, const char *loader_path);
