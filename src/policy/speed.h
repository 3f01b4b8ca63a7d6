/* The estimate of a device's speed that `best` goes by. */
#pragma once

#include "policy/candidate.h"

/* Its arithmetic lanes times its clock in MHz. 0 if its driver tells no compute units. */
uint64_t estimated_speed(const struct candidate *candidate);
