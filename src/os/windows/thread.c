/* Implements os/thread.h. Windows has neither thread cancellation nor fork. */
#include "os/thread.h"

#include <windows.h>

uintptr_t os_thread_id(void)
{
    return GetCurrentThreadId();
}

bool os_allow_cancellation(bool allowed)
{
    return allowed;
}

void os_watch_forks(void (*in_child)(void))
{
    (void)in_child;
}
