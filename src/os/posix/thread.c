/* Implements os/thread.h with pthreads. */
#include "os/thread.h"

#include <pthread.h>

uintptr_t os_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

bool os_allow_cancellation(bool allowed)
{
    int old;
    pthread_setcancelstate(allowed ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE, &old);
    return old == PTHREAD_CANCEL_ENABLE;
}

void os_watch_forks(void (*in_child)(void))
{
    pthread_atfork(NULL, NULL, in_child);
}
