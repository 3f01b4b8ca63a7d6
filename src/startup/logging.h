/* The log messages of start-up. */
#pragma once

#include "startup/state.h"

/* Logs mistakes in the config as warnings, and other problems at `info`. */
void log_problems(struct arena *arena, const struct log *log, problem_list problems);
/* Logs the problems in the settings, and at `info` where the settings come from. */
void log_settings(struct arena *arena, const struct settings *settings);
/* Logs the drivers that were left out, and at `info` every decision of the ranking. */
void log_startup(struct arena *arena, const struct startup *startup);
