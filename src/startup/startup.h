/* From the settings to a ranking, in steps. Between them another thread may take over. */
#pragma once

#include "settings/configure.h"
#include "startup/state.h"

/* Reads the settings of this process. */
void startup_configure(struct arena *arena, struct startup *startup, enum env_action action);
/* Each gets a slot, as TO_OPEN or LEFT_OUT. */
void startup_add_drivers(struct arena *arena, struct startup *startup, driver_list found);
/* The registered drivers, and those that a rule names. */
void startup_find_drivers(struct arena *arena, struct startup *startup);
/* For a program: has the drivers probed, if that is possible and the settings allow it. */
void startup_protect(struct arena *arena, struct startup *startup, enum privilege most);
/* Has the drivers probed that are new since the last call, if there is a prober. */
void startup_request_probes(struct arena *arena, struct startup *startup);
/* False once the ranking is final. */
bool startup_step(struct arena *arena, struct startup *startup);
/* Ranks the drivers by the facts that they have now. */
void startup_rank(struct arena *arena, struct startup *startup);
