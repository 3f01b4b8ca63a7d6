/* What became of each line of the settings. */
#pragma once

#include "policy/settings.h"

enum line_state {
    LINE_IN_FORCE,
    LINE_DEFAULT, /* stands in for a key that no line sets */
    LINE_OVERRIDDEN,
    LINE_REFUSED,
    LINE_FOR_ANOTHER, /* program */
    LINE_STATE_COUNT
};

struct standing {
    const char *key, *value, *origin;
    const char *section; /* "app NAME", "driver NAME" or NULL */
    enum line_state state;
};

typedef LIST(struct standing) standing_list;

/* Key by key: what is in force, and then the other lines, strongest first. */
standing_list settings_explained(struct arena *arena, const struct settings *settings);
const char *line_state_word(enum line_state state);
