/* Loads OpenCL layers (cl_loader_layers), which sit between the program and the ranked view. */
#pragma once

#include "api/table.h"
#include "policy/settings.h"

#define OWN_LAYER_NAME "clshim"

struct layer {
    struct layer *beneath; /* NULL for the lowest layer */
    struct os_library *library;
    union cl_table calls;
    layer_deinit deinit; /* may be NULL */
    bool legacy;         /* it shuts itself down in an atexit handler, and is never unloaded */
};

/* Returns the libraries that are registered as layers, lowest first. */
string_list layers_find(struct arena *arena, const struct settings *settings);
/* Loads each usable layer and pushes it on *top. The lowest layer calls `bottom`. */
void layers_start(struct arena *arena, const struct settings *settings,
                  const union cl_table *bottom, struct layer **top);
bool layers_any_legacy(const struct layer *top);
/* Shuts down a layer that has already been removed from the call path. */
void layer_stop(const struct layer *layer, bool unload);
