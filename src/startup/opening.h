/* The steps of start-up that call into drivers. */
#pragma once

#include "startup/state.h"

/* Loads the driver and asks for its platforms. If this sets startup->opening, the next step must be
 * opening_finish. They are separate steps because each needs the dynamic linker. */
void opening_begin(struct arena *arena, struct startup *startup, struct driver_slot *slot);
void opening_finish(struct arena *arena, struct startup *startup);
/* Lists the driver's devices. Call it only after all drivers are open: to list its devices, PoCL
 * makes its LLVM's symbols global, and an LLVM that is loaded later binds to them and corrupts the
 * heap. */
void opening_list(struct arena *arena, const struct startup *startup, struct driver_slot *slot);
/* Closes the drivers that support unloading. */
void opening_close_all(const struct startup *startup);
