/* Each exported function jumps through one word of `routes`. Start-up points that word at the
 * cheapest route that is safe with the drivers and layers of this process. */
#pragma once

#include "api/table.h"

#include <stdatomic.h>

#ifdef __ELF__
__attribute__((visibility("hidden"))) /* saves each call a look-up in the global offset table */
#endif
extern _Atomic(any_function) routes[SLOT_COUNT];

/* The routes that are safe with any driver. They apply the rules, and the lowest layer calls
 * them. */
extern const union cl_table checked_calls;

/* Sends every call through this table. */
void routes_set_through(const union cl_table *calls);
/* Sends calls directly to the drivers' tables, wherever the open drivers need no check. */
void routes_set_direct(void);
