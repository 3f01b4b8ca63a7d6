/* Start-up's probes, which run side by side. For a program, each answers one question: does this
 * driver crash as it starts? */
#pragma once

#include "startup/state.h"

/* Sets up the prober, or says in why_unprotected why there is none. */
void probing_set_up(struct arena *arena, struct startup *startup);
/* For a startup that has a prober. */
void probing_open_cache(struct arena *arena, struct startup *startup);
/* For a driver that is TO_OPEN: has it probed first, unless the cache saves that. */
void probing_request(struct arena *arena, struct startup *startup, struct driver_slot *slot);
/* Takes a few milliseconds at most. False if no driver was left to probe. */
bool probing_step(struct arena *arena, struct startup *startup);
/* Ends the probes that still run, and removes the marker. Never fails for lack of memory. */
void probing_end(struct startup *startup);
