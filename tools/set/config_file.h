/* The config file that clshim-set changes, and what outranks it. */
#pragma once

#include "set/config_text.h"

/* The system's, or else the one that CLSHIM_CONFIG names, or else the user's. May be NULL. */
const char *file_to_change(struct arena *arena, bool system);
/* After an error, the file is as it was. */
struct edit change_file(struct arena *arena, const char *path, bool system,
                        const struct setting *setting);
/* A sentence for each variable and line that overrides the one just written, for any program. */
string_list find_overrides(struct arena *arena, const char *path, bool system,
                           const struct setting *setting, unsigned line);
