/* Gives a program clshim's layer, and checks that the program's loader uses it. */
#pragma once

#include "os/windows/win32.h"

/* Adds the layers in this folder to OPENCL_LAYERS, for the processes that this tool starts. Returns
 * why that cannot be done, or NULL. */
const char *add_own_layers(struct arena *arena, const char *folder);

/* Tries the loader that this process will get, in a child process. Returns a warning if the layer
 * does not answer through it, or NULL. */
const char *check_loader_of(struct arena *arena, HANDLE process, const char *folder);
