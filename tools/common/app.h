/* The settings of a program that is not running. */
#pragma once

#include "settings/configure.h"

/* name is a command as a shell would take it, or any name for [app]. NULL is the tool itself. */
struct settings settings_for(struct arena *arena, const char *name);
/* The same, and sets their `env` variables in this process, for the drivers that it then starts. */
struct settings adopt_settings_of(struct arena *arena, const char *name);
/* The program that --app NAME stands for. */
struct program program_named(struct arena *arena, const char *name);

/* On the PATH, or else in the current folder. NULL if there is no such file. */
const char *find_command(struct arena *arena, const char *name);
/* By the file's #! line, which may go through env. NULL if it is no script. */
const char *interpreter_of(struct arena *arena, const char *path);
