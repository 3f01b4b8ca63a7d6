/* Finds the GPU that a Linux desktop chose for this launch, as with "Launch using Discrete Graphics
 * Card". */
#pragma once

#include "policy/selector.h"

/* Returns a rule that matches that GPU. The rule has no selectors if the desktop chose none. */
struct rule offload_rule(struct arena *arena);
