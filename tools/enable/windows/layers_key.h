/* Reads and writes the registry key that lists layers. 32-bit and 64-bit programs have separate
 * keys, and `bits` chooses one. */
#pragma once

#include "base/text.h"

/* Returns the layer paths that a loader would read from the key. */
string_list layers_key_read(struct arena *arena, unsigned bits);
/* These two functions return an error message, or NULL. */
const char *layers_key_add(struct arena *arena, unsigned bits, const char *path);
const char *layers_key_remove(struct arena *arena, unsigned bits, const char *path);
