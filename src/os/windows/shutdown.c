/* Implements os/shutdown.h with DllMain. */
#include "os/shutdown.h"

#include <windows.h>

static void (*exit_callback)(void);
static void (*end_callback)(bool unloading);

void os_watch_shutdown(void (*at_exit)(void), void (*at_end)(bool unloading))
{
    exit_callback = at_exit;
    end_callback = at_end;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *process_is_ending);

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *process_is_ending)
{
    (void)self;
    if (reason != DLL_PROCESS_DETACH || !end_callback)
        return TRUE;
    if (process_is_ending)
        exit_callback();
    end_callback(!process_is_ending);
    return TRUE;
}
