/* Estimates a device's speed, for the `best` selector. */
#pragma once

#include "policy/candidate.h"

/* Returns the number of arithmetic lanes times the clock in MHz. Returns 0 if the driver reports no
 * compute units. */
uint64_t estimated_speed(const struct candidate *candidate);
