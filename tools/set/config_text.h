/* Changes one setting in the text of a config file, and leaves every other byte as it is. */
#pragma once

#include "policy/keys.h"

struct setting {
    const char *app; /* This is NULL for the top of the file. */
    const struct key *key;
    const char *value;    /* This is NULL to remove the key. */
    const char *variable; /* This is the name that an `env` line sets, or NULL. */
};

struct edit {
    struct buffer text;
    /* This is NULL if the section did not set the key, or if the new line adds to it. */
    const char *old_value;
    unsigned line;     /* This is the number of the line that now has the value. */
    const char *error; /* If this is not NULL, the other fields are unset. */
};

/* Whether the setting is `hide +=`, which gets a new line and replaces no other. */
bool setting_adds(const struct setting *setting);
/* Whether the parser's current line sets the same key, or for `env` the same variable. */
bool setting_is_set_by(struct arena *arena, const struct setting *setting,
                       const struct config *config);
/* Returns "KEY = VALUE" or "hide += VALUE". With a NULL value, it returns only the name of the
 * setting. */
const char *setting_text(struct arena *arena, const struct setting *setting, const char *value);
struct edit edit_config(struct arena *arena, struct buffer text, const struct setting *setting);
