/* Tries clshim's layer under other loaders. */
#pragma once

#include "common/other_loaders.h"

/* The option for `clshim-enable status`. The library argument is then the layer, and the reply is
 * plain text with no frames. */
#define TASK_LAYER_SUPPORT "--layer-support"

/* Opens the loader in this process, which is the child that try_layer_under starts. */
enum layer_support find_layer_under(struct arena *arena, const char *loader_path);

/* Returns a line for each other loader on the machine, which says whether it takes the layer. The
 * text is never empty. */
const char *list_layer_support(struct arena *arena, const char *layer);
