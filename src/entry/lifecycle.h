/* The loader's state: built once, at the first call that needs it, and taken down at the end. */
#pragma once

#include "entry/gate.h"

/* For gate_enter. */
enum startup_progress lifecycle_step(bool first);
