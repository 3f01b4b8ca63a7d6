/* The syntax of the config file. settings.h gives the keys their meaning. */
#pragma once

#include "base/lines.h"

/* The key of a `hide +=` line. */
#define ADDING_KEY "hide +"
/* The key whose value is NAME=VALUE. */
#define ENV_KEY "env"

enum section_type { SECTION_TOP, SECTION_APP, SECTION_DRIVER, SECTION_MALFORMED };

/* A cursor over a config file. Each call of config_next gives a key and its value, or an error. */
struct config {
    struct lines lines;
    enum section_type section;
    const char *section_name;
    unsigned section_line;
    const char *key, *value, *error;
};

/* The bytes are edited in place, and a NUL must follow them. Returns false if they contain
 * UTF-16. */
bool config_open(struct config *config, char *bytes, size_t size);
bool config_next(struct config *config);
