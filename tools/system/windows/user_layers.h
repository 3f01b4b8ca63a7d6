/* The user's own OPENCL_LAYERS, which Windows keeps in the registry and gives to each program that
 * the user starts afterwards. It is the only way to name a layer without an administrator. */
#pragma once

#include "base/text.h"

#define LAYERS_VARIABLE "OPENCL_LAYERS"

/* The entries as they are stored, so a %NAME% in one is not expanded. A user who has no such
 * variable gets the machine's. */
string_list user_layers_read(struct arena *arena);
/* Gives an error, or NULL. */
const char *user_layers_write(struct arena *arena, string_list layers);
/* Gives this process, and so its children, the variable that a new prompt would have. */
void user_layers_adopt(struct arena *arena);
/* The entries of the variable that this process has now. */
string_list inherited_layers(struct arena *arena);
