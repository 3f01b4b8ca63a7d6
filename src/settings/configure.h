#pragma once

#include "settings/program.h"
#include "policy/settings.h"

enum { MAX_CONFIG_KIB = 1024 };

/* Where, in a conda environment, its drivers are registered. */
#define CONDA_VENDORS "etc/OpenCL/vendors"

/* The settings that the program gets from the files and from this process's environment.
 * library_path is clshim's own, or NULL. */
struct settings configure(struct arena *arena, struct program program, const char *library_path);

enum env_action { LEAVE_ENV, SET_ENV };

/* The same. With SET_ENV, it also sets the variables of the `env` lines in this process. */
struct settings configure_with(struct arena *arena, struct program program,
                               const char *library_path, enum env_action action);
