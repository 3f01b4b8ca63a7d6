/* The places where a layer is named to the system's loader. */
#pragma once

#include "common/layer_check.h"

enum scope {
    FOR_MACHINE, /* the Layers key of each width */
    FOR_USER,    /* the user's OPENCL_LAYERS, which serves all widths */
};

struct layer_registration {
    const char *path;
    unsigned bits;
    bool is_ours; /* it belongs to the copy of clshim that this tool is part of */
    struct layer_check before, check; /* of our own layers, once they are made */
};

typedef LIST(struct layer_registration) registration_list;

/* The layers that the zip has beside this tool. The first is of the tool's own width. */
registration_list own_layers(struct arena *arena, const char *folder);
/* The layers of any copy of clshim that are on. Other layers are not ours to touch. */
registration_list registered_layers(struct arena *arena, enum scope scope, registration_list own);
bool holds(registration_list list, const struct layer_registration *wanted);
/* Makes these the only layers of clshim that are on. Gives an error, or NULL. */
const char *register_only(struct arena *arena, enum scope scope, registration_list wanted);
