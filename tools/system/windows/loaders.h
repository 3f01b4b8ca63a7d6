/* Finds which OpenCL.dll a program gets on Windows. loaders.c also defines os_loader_copies and
 * os_loader_advice, which system/doctor_support.h declares. */
#pragma once

#include "os/windows/win32.h"

/* Whether the process is a 32-bit one on a 64-bit Windows. */
bool is_wow64(HANDLE process);
/* Returns the OpenCL.dll that Windows would load for the executable, or NULL if there is none. A
 * NULL executable stands for a program that has no loader in its own folder. `process` is the
 * running program, or NULL to assume a program of this tool's architecture. */
const char *loader_found_by(struct arena *arena, const char *executable, HANDLE process);
/* Whether clshim's layer is registered for a program that is started from this prompt. */
bool layer_is_on_here(struct arena *arena);
