/* The doctor finds problems and words a fix for each. It changes nothing on the machine. */
#pragma once

#include "common/listing.h"

/* Reports what start-up has already shown: bad settings, faulty drivers, and rules that match
 * nothing. Starts no probe. */
void diagnose_startup(struct arena *arena, struct listing *listing);
/* Runs every check, with experiments. Call it after diagnose_startup, whose problems it replaces.
 */
void diagnose_machine(struct arena *arena, struct listing *listing);
/* Whether the system knows of a GPU that no driver offers. Starts no probe. */
bool gpu_is_missing(struct arena *arena, const struct listing *listing);
