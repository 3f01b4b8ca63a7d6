/* Reads and changes the registrations of clshim's layers, for the machine or for one user. */
#pragma once

#include "common/layer_check.h"

enum scope {
    FOR_MACHINE, /* the Layers keys for 32-bit and 64-bit programs */
    FOR_USER,    /* the user's OPENCL_LAYERS, which programs of both kinds read */
};

struct layer_registration {
    const char *path;
    unsigned bits;
    bool is_ours; /* The layer belongs to the same copy of clshim as this tool. */
    /* For this copy's layers, these are the results of the checks before and after the change. */
    struct layer_check before, check;
};

typedef LIST(struct layer_registration) registration_list;

/* Returns the layers that the zip has beside this tool. The first has the tool's own
 * architecture. */
registration_list own_layers(struct arena *arena, const char *folder);
/* Returns the registered layers of every copy of clshim. Other layers are never listed or
 * changed. */
registration_list registered_layers(struct arena *arena, enum scope scope, registration_list own);
bool has_registration(registration_list list, const struct layer_registration *wanted);
/* Makes these the only registered layers of clshim. Returns an error message, or NULL. */
const char *register_only(struct arena *arena, enum scope scope, registration_list wanted);
