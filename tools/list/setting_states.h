/* Works out, for --settings, whether each line of the settings is in force. */
#pragma once

#include "policy/settings.h"

enum line_state {
    LINE_IN_FORCE,
    LINE_DEFAULT, /* No line sets the key, so this entry shows its default. */
    LINE_OVERRIDDEN,
    LINE_REFUSED,
    LINE_FOR_OTHER_PROGRAM, /* The line is in another program's [app] section. */
    LINE_STATE_COUNT
};

struct shown_setting {
    const char *key, *value, *origin;
    const char *section; /* "app NAME", "driver NAME" or NULL */
    enum line_state state;
};

typedef LIST(struct shown_setting) shown_setting_list;

/* Returns the lines grouped by key. In each group, those in force come first, and the others follow
 * from the strongest to the weakest. */
shown_setting_list settings_explained(struct arena *arena, const struct settings *settings);
const char *line_state_word(enum line_state state);
