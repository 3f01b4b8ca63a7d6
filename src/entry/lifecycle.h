/* Builds the loader's state at the first call that needs it, and tears it down on unload. */
#pragma once

#include "entry/gate.h"

/* Takes one step of start-up. This is the argument for gate_enter. */
enum startup_progress lifecycle_step(bool first);
