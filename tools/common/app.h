/* Finds the program that --app NAME means, and the settings that it would get if it ran. */
#pragma once

#include "settings/configure.h"

/* name is a command as a shell would take it, or any name for an [app] section. NULL means the tool
 * itself. */
struct settings settings_for(struct arena *arena, const char *name);
/* Like settings_for, and also sets the settings' `env` variables in this process, for the drivers
 * that the tool then starts. */
struct settings apply_settings_of(struct arena *arena, const char *name);
/* Returns the program that --app NAME stands for. */
struct program program_named(struct arena *arena, const char *name);

/* Looks for the command on the PATH, and then in the current folder. Returns NULL if there is no
 * such file. */
const char *find_command(struct arena *arena, const char *name);
/* Returns the interpreter in the file's #! line, skipping `env`. Returns NULL if the file is not a
 * script. */
const char *interpreter_of(struct arena *arena, const char *path);
