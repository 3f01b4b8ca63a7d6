/* The child's side of os/child.h. */
#pragma once

#include "base/text.h"

/* Takes the pipe to the parent out of a driver's way, and makes crashes quick and quiet. */
bool helper_begin(void);
bool helper_send(const void *bytes, size_t size);
/* Skips exit handlers: what a driver does in those is not on trial. */
_Noreturn void helper_end(int status);

/* Loads our library as a program would have it, with every driver hidden. A driver that calls the
 * loader then finds that one, and not another that would start all the other drivers. */
void helper_host_loader(struct arena *arena);
