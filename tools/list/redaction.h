/* Takes what is private out of text that is to be published. */
#pragma once

#include "base/text.h"

struct mask {
    const char *secret, *stand_in;
    bool whole_word; /* and not inside a longer one */
};

typedef LIST(struct mask) mask_list;

/* For the home directory, the user, the host and secret_variables(read). */
mask_list private_masks(struct arena *arena, string_list read);
const char *masked(struct arena *arena, mask_list masks, const char *text);
