/* Each exported function jumps through one word of `routes`. Start-up points that word at the
 * cheapest route that is safe with the drivers and layers of this process. */
#pragma once

#include "api/table.h"

#include <stdatomic.h>

#ifdef __ELF__
__attribute__((visibility("hidden"))) /* saves each call a look-up in the global offset table */
#endif
extern _Atomic(any_function) routes[SLOT_COUNT];

/* clshim's own implementation of every function, which is safe with any driver. The calls that list
 * things apply the rules, and the others first check that the driver has the function. If layers
 * are loaded, the one nearest the drivers calls this table. */
extern const union cl_table checked_calls;

/* Sends every call through this table. */
void routes_set_through(const union cl_table *calls);
/* Sends calls directly to the drivers' tables, wherever the open drivers need no check. */
void routes_set_direct(void);
