/* Reads this process's config files and environment into a struct settings. */
#pragma once

#include "settings/program.h"
#include "policy/settings.h"

enum { MAX_CONFIG_KIB = 1024 };

/* The folder of .icd files in a conda environment. */
#define CONDA_VENDORS "etc/OpenCL/vendors"

/* Returns the program's settings, from the config files and this process's environment.
 * library_path is the path of clshim's library, or NULL. */
struct settings configure(struct arena *arena, struct program program, const char *library_path);

enum env_action { LEAVE_ENV, SET_ENV };

/* Like configure. With SET_ENV, it also sets the variables of the `env` lines in this process. */
struct settings configure_with(struct arena *arena, struct program program,
                               const char *library_path, enum env_action action);
