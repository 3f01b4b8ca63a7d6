/* Sets up the clshim-probe process, and sends its replies. os/child.h is the parent's side. */
#pragma once

#include "base/text.h"

/* Moves the pipe to the parent where a driver will not use it by accident. Makes a crash end the
 * process at once, with no core dump or dialog. Ignores signals that are sent to the whole job. */
bool helper_begin(void);
/* Sends the bytes to the parent in one write, so that another thread's write cannot split them. */
bool helper_send(const void *bytes, size_t size);
/* Redirects standard output and standard error to the parent's pipe. */
bool helper_send_output(void);
/* Ends the process without running exit handlers. */
_Noreturn void helper_end(int status);
/* Returns a precise time for measuring kernels. os_now_ms may advance only every 16 ms. */
double helper_now_seconds(void);

/* Loads clshim's library as a program would, with every driver hidden. A driver that calls the
 * loader then finds clshim, and not another loader that would start all the other drivers. */
void helper_load_clshim(struct arena *arena, bool local);
/* After this call, on_read gets the name of each variable that any thread looks up. On Windows,
 * look-ups cannot be observed, so on_read is never called. */
void helper_watch_variables(void (*on_read)(const char *name));
