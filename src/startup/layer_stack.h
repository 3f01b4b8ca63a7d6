/* cl_loader_layers: libraries that stand between the program and the ranked view. */
#pragma once

#include "api/table.h"
#include "policy/settings.h"

#define OWN_LAYER_NAME "clshim"

struct layer {
    struct layer *beneath; /* NULL for the lowest */
    struct os_library *library;
    union cl_table calls;
    layer_deinit deinit; /* may be NULL */
    bool legacy;         /* ends itself from an atexit handler, and is never unloaded */
};

/* The libraries that are registered as layers, lowest first. */
string_list layers_find(struct arena *arena, const struct settings *settings);
/* Stacks each layer that works on *top, with bottom under the lowest. */
void layers_start(struct arena *arena, const struct settings *settings,
                  const union cl_table *bottom, struct layer **top);
bool layers_any_legacy(const struct layer *top);
/* For a layer that no call reaches any longer. */
void layer_stop(const struct layer *layer, bool unload);
