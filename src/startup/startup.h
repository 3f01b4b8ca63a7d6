/* Start-up leads from the settings to a ranking. It runs in steps, so that another thread can take
 * over between any two. */
#pragma once

#include "settings/configure.h"
#include "startup/state.h"

/* Reads the settings of this process. */
void startup_configure(struct arena *arena, struct startup *startup, enum env_action action);
/* Whether programs leave this GPU maker's driver closed, because the rules hide every device that
 * it could offer. If so, `why` is set to such a device. */
bool startup_keeps_closed(struct arena *arena, struct startup *startup, const struct driver *driver,
                          struct ranked_device *why);
/* Gives each driver a slot, in the state TO_OPEN or LEFT_OUT. */
void startup_add_drivers(struct arena *arena, struct startup *startup, driver_list found);
/* Adds the registered drivers, and the unregistered ones that a rule names. */
void startup_find_drivers(struct arena *arena, struct startup *startup);
/* Schedules a program's probes, if they are possible and the settings allow them. A process with
 * more privilege than `most` starts none. */
void startup_protect(struct arena *arena, struct startup *startup, enum privilege most);
/* Schedules probes for the drivers that were added since the last call, if there is a prober. */
void startup_request_probes(struct arena *arena, struct startup *startup);
/* Takes one step. Returns false once the ranking is final. */
bool startup_step(struct arena *arena, struct startup *startup);
/* Ranks the drivers by the facts that they have now. */
void startup_rank(struct arena *arena, struct startup *startup);
