/* Each exported function jumps through one word of `routes`. Start-up points that word at the
 * cheapest route that is safe with the drivers and layers of this process. */
#pragma once

#include "api/table.h"

#include <stdatomic.h>

#ifdef __ELF__
__attribute__((visibility("hidden"))) /* spares each call a look-up of the address */
#endif
extern _Atomic(any_function) routes[SLOT_COUNT];

/* The route that is always safe. It applies the rules, and is what the lowest layer calls. */
extern const union cl_table checked_calls;

void routes_set_through(const union cl_table *calls);
/* Skips every check that the loaded drivers make needless. */
void routes_set_direct(void);
