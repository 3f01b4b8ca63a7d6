/* Runs start-up's probes in parallel. For a program, a probe answers one question: does this driver
 * crash as it starts? */
#pragma once

#include "startup/state.h"

/* Sets up startup->prober. If probing is impossible, it sets why_unprotected instead. */
void probing_set_up(struct arena *arena, struct startup *startup);
/* Opens the cache and creates the marker. The prober must be set up already. */
void probing_open_cache(struct arena *arena, struct startup *startup);
/* Schedules a probe for a driver in the state TO_OPEN, unless the cache has a pass for it. */
void probing_request(struct arena *arena, struct startup *startup, struct driver_slot *slot);
/* Starts and polls probes, for a few milliseconds at most. Returns false if none was pending. */
bool probing_step(struct arena *arena, struct startup *startup);
/* Stops the probes that are still running, and removes the marker. It cannot run out of memory. */
void probing_end(struct startup *startup);
