/* The keys of the config file, with their variables, and how each value is read. */
#pragma once

#include "policy/config.h"
#include "policy/settings.h"

/* One value on its way into the settings. */
struct assignment {
    struct settings *settings;
    const struct host *host;
    struct complaints *complaints; /* which also know the value's place */
    const char *value;
    bool for_another_program;
    bool outranked; /* by an [app] section that is nearer to this program */
    const struct ancestor
        *inherited_from;           /* the process that an [app] section names, if not this */
    struct driver_section *driver; /* in a [driver] section */
};

struct key {
    const char *name;
    const char *variable; /* NULL for the keys of a [driver] section, "" for none */
    enum key_set set;
    /* A value that is refused leaves the setting as it was. */
    void (*assign)(struct arena *arena, struct assignment *assignment);
};

enum { KEY_COUNT = 15 };
extern const struct key keys[KEY_COUNT];

/* What a line sets, and a later line may replace: the key's name, or "env NAME". */
const char *key_subject(struct arena *arena, const char *key, const char *value);

/* Also notes the line. The config is NULL for a variable. */
void key_assign(struct arena *arena, const struct key *key, struct assignment *to,
                const struct config *config);

/* Reads on, true, yes, t or 1, and their opposites. */
bool parse_switch(const char *text, bool *on);
