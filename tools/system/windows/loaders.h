/* Which OpenCL.dll a program gets on Windows, and how to give it clshim. loaders.c also holds
 * os_loader_copies and os_loader_advice, which system/doctor_support.h declares. */
#pragma once

#include "base/text.h"

/* The file that Windows would load for this executable, or NULL if there is none. With NULL, it
 * answers for a program that has none in its own folder. */
const char *loader_found_by(struct arena *arena, const char *executable);
/* Whether clshim's layer is named to the loader of a program that is started from this prompt. */
bool layer_is_on_here(struct arena *arena);
