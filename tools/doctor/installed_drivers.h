/* Which known drivers this machine has installed, and advice on installing one that it lacks. */
#pragma once

#include "doctor/driver_info.h"
#include "doctor/experiments.h"

/* Returns the start-up's driver of that known kind, or NULL. Of several, one that works is
 * preferred. */
const struct driver *find_known_driver(const struct startup *startup,
                                       const struct known_driver *known);
bool is_installed(const struct doctor *doctor, const struct known_driver *known);
/* Adds the path to files and returns true, unless it is not a library for this architecture, or
 * files already has the same file under any path. */
bool add_new_library(struct arena *arena, string_list *files, const char *path);

/* The advice below is in whole sentences. kernel_driver is the one that is bound to the GPU, or
 * NULL. */
const char *advice_to_install(struct arena *arena, const struct doctor *doctor,
                              const struct known_driver *known, const char *kernel_driver);
/* Says how to start this container so that it has that driver's GPUs. */
const char *advice_for_container(struct arena *arena, const struct system *system,
                                 const struct known_driver *known);
/* Says how to get a driver on a machine that has no device at all. */
const char *advice_for_cpu(struct arena *arena, const struct doctor *doctor);
