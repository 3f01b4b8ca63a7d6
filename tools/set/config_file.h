/* Chooses and saves the config file that clshim-set changes, and finds what overrides the
 * change. */
#pragma once

#include "set/config_text.h"

/* Returns the system's file if `system` is set. Otherwise returns the file that CLSHIM_CONFIG
 * names, or the user's file, or NULL if there is no home directory. */
const char *file_to_change(struct arena *arena, bool system);
/* Writes the setting into the file. After an error, the file is unchanged. */
struct edit change_file(struct arena *arena, const char *path, bool system,
                        const struct setting *setting);
/* Returns a sentence for each variable and each line that overrides, for any program, the line that
 * was just written. */
string_list find_overrides(struct arena *arena, const char *path, bool system,
                           const struct setting *setting, unsigned line);
