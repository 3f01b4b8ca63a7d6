/* The keys of the config file, with the variable and the parser for each. */
#pragma once

#include "policy/config.h"
#include "policy/settings.h"

/* One value that is being assigned to a setting. */
struct assignment {
    struct settings *settings;
    const struct host *host;
    struct complaints *complaints; /* also has the value's file and line */
    const char *value;
    bool for_another_program;
    bool outranked; /* an [app] section for a nearer process has set the key */
    const struct ancestor *inherited_from; /* the ancestor that the [app] section names, or NULL */
    struct driver_section *driver;         /* NULL outside a [driver] section */
};

struct key {
    const char *name;
    const char *variable; /* NULL for a key of a [driver] section; "" if there is none */
    enum key_set set;
    /* An invalid value leaves the setting unchanged. */
    void (*assign)(struct arena *arena, struct assignment *assignment);
};

enum { KEY_COUNT = 15 };
extern const struct key keys[KEY_COUNT];

/* Returns the NAME in the value of an `env` line, which is NAME=VALUE. */
const char *env_name(struct arena *arena, const char *value);
/* Returns the name of what a line sets, which a later line may replace: the key, or "env NAME". */
const char *key_subject(struct arena *arena, const char *key, const char *value);

/* Assigns the value, and records it in settings->lines. For a variable, config is NULL. */
void key_assign(struct arena *arena, const struct key *key, struct assignment *to,
                const struct config *config);

/* Parses on, true, yes, t or 1, and their opposites. */
bool parse_switch(const char *text, bool *on);
