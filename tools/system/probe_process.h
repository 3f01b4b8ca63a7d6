/* The child's side of os/child.h. */
#pragma once

#include "base/text.h"

/* Takes the pipe to the parent out of a driver's way, makes crashes quick and quiet, and has
 * signals that are meant for the whole job pass by. */
bool helper_begin(void);
/* In one write, which no other thread's can split. */
bool helper_send(const void *bytes, size_t size);
/* Sends all that this process prints from now on down that pipe. */
bool helper_send_output(void);
/* Without exit handlers. */
_Noreturn void helper_end(int status);
/* A clock for timing kernels: os_now_ms may move only every 16 ms. */
double helper_now_seconds(void);

/* Loads our library as a program would have it, with every driver hidden. A driver that calls the
 * loader then finds that one, and not another that would start all the other drivers. */
void helper_host_loader(struct arena *arena, bool local);
/* From now on, any thread may call on_read with the name of a variable that it looks up. Windows
 * cannot tell, and never does. */
void helper_watch_variables(void (*on_read)(const char *name));
