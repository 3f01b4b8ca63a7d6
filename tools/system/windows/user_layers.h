/* Reads and writes the user's OPENCL_LAYERS, which Windows keeps in the registry and gives to each
 * program that the user starts afterwards. It is the only way to register a layer without an
 * administrator. */
#pragma once

#include "base/text.h"

#define LAYERS_VARIABLE "OPENCL_LAYERS"

/* Returns the entries as they are stored, with no %NAME% expanded. A user who has no such variable
 * gets the machine's. */
string_list user_layers_read(struct arena *arena);
/* Returns an error message, or NULL. */
const char *user_layers_write(struct arena *arena, string_list layers);
/* Gives this process, and so its children, the variable that a new prompt would have. */
void user_layers_adopt(struct arena *arena);
/* Returns the entries of the variable in this process's environment. */
string_list inherited_layers(struct arena *arena);
