/* One setting, changed in a config file's text. Every other byte stays. */
#pragma once

#include "policy/keys.h"

struct setting {
    const char *app; /* NULL for the top of the file */
    const struct key *key;
    const char *value;    /* NULL to remove the key */
    const char *variable; /* the name that an `env` line sets; otherwise NULL */
};

struct edit {
    struct buffer text;
    const char *old_value; /* NULL if the section did not set the key, or the line adds to it */
    unsigned line;         /* where the value now stands */
    const char *error;     /* if not NULL, the rest is unset */
};

/* Whether it is a `hide +=`, which gets a line of its own beside any others. */
bool setting_adds(const struct setting *setting);
/* Whether the line that the parser is at sets the same thing. */
bool setting_is_set_by(struct arena *arena, const struct setting *setting,
                       const struct config *config);
/* "KEY = VALUE" or "hide += VALUE"; with no value, what names the key. */
const char *setting_text(struct arena *arena, const struct setting *setting, const char *value);
struct edit edit_config(struct arena *arena, struct buffer text, const struct setting *setting);
