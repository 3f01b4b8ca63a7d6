/* Notifies the loader that the process is exiting, or that this library is being unloaded. */
#pragma once

#include <stdbool.h>

/* Registers two callbacks, each of which is called at most once. at_exit runs before the exit
 * handlers that are registered so far. at_end runs last, when the library is unloaded or the
 * process ends. */
void os_watch_shutdown(void (*at_exit)(void), void (*at_end)(bool unloading));
