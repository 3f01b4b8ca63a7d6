/* Start-up's calls into drivers. */
#pragma once

#include "startup/state.h"

/* Loads the driver and asks for its platforms. If that leaves it in startup->opening, the next step
 * must be opening_finish. They are two steps because each needs the dynamic linker. */
void opening_begin(struct arena *arena, struct startup *startup, struct driver_slot *slot);
void opening_finish(struct arena *arena, struct startup *startup);
/* Only after the drivers are open. To list its devices, PoCL makes its LLVM's symbols global, and
 * another LLVM that is loaded after that binds to them and corrupts the heap. */
void opening_list(struct arena *arena, const struct startup *startup, struct driver_slot *slot);
/* Closes the drivers that allow it. */
void opening_close_all(const struct startup *startup);
