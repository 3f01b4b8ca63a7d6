/* Implements os/shutdown.h with an exit handler and a destructor. */
#include "os/shutdown.h"

#include <stdlib.h>

static void (*exit_callback)(void);
static void (*end_callback)(bool unloading);
static bool exiting, ended;

/* Distinguishes exit from dlclose: exit handlers run before destructors at exit, and after them on
 * dlclose. A handler that was registered before main runs late at exit too, so that case looks like
 * a dlclose. */
static void on_process_exit(void)
{
    exiting = true;
    if (!ended)
        exit_callback();
}

__attribute__((destructor)) static void on_end(void)
{
    ended = true;
    if (end_callback)
        end_callback(!exiting);
}

void os_watch_shutdown(void (*at_exit)(void), void (*at_end)(bool unloading))
{
    exit_callback = at_exit;
    end_callback = at_end;
    atexit(on_process_exit);
}
