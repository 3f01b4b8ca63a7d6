/* Builds start-up's list of drivers from the platforms of the loader beneath the layer. */
#pragma once

#include "startup/state.h"

/* Finds the drivers, and assigns the loader's platforms to them as if clshim had opened them. */
void adopt_drivers(struct arena *arena, struct startup *startup, const union cl_table *beneath);
