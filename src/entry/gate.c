/* The states of the gate:
 *
 *   owner  running  begun
 *   0      false    false   start-up has not begun, has failed, or was taken down
 *   ID     false    any     that thread is taking a step, or is taking the loader down
 *   0      false    true    start-up is between two steps, and any thread may take the next
 *   0      true     false   start-up is done */
#include "entry/gate.h"

#include "os/library.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdatomic.h>

static atomic_uintptr_t owner;
static atomic_bool running, begun;
/* The calls that may be reading the view. If the loader started before main, the exit of the
 * process cannot be told from a dlclose, and other threads may still be calling. So memory is
 * freed only while this count is zero. */
static atomic_uint callers;

/* A fork leaves the other threads behind, and the probes. */
static void in_forked_child(void)
{
    if (owner != os_thread_id()) {
        begun = false;
        owner = 0;
    }
}

__attribute__((constructor)) static void watch_forks(void)
{
    os_watch_forks(in_forked_child);
}

static bool try_to_own(void)
{
    return atomic_compare_exchange_strong(&owner, &(uintptr_t){0}, os_thread_id());
}

/* False if this thread is the owner already, or if another has finished start-up. */
static bool become_owner(void)
{
    enum { PAUSE_MS = 1 };
    for (; owner != os_thread_id(); os_sleep_ms(PAUSE_MS)) {
        /* A step may need the dynamic linker. A plugin's constructor that holds it now may be about
         * to call us, and must go first, or each would wait for the other. */
        if (!owner && !running)
            os_await_linker();
        if (running || try_to_own())
            return owner == os_thread_id();
    }
    return false;
}

static void take_steps(enum startup_progress (*step)(bool first))
{
    /* A thread that was cancelled within a step would stay the owner. */
    bool cancellable = os_allow_cancellation(false);
    for (enum startup_progress progress = START_UNFINISHED;
         progress == START_UNFINISHED && become_owner();) {
        OS_NOTIFY_SANITIZER(acquire, &owner);
        progress = running ? START_DONE : step(!begun);
        OS_NOTIFY_SANITIZER(release, &owner);
        begun = progress == START_UNFINISHED;
        running = progress == START_DONE;
        owner = 0;
    }
    os_allow_cancellation(cancellable);
}

void gate_enter(enum startup_progress (*step)(bool first))
{
    callers++;
    if (step && !running)
        take_steps(step);
    OS_NOTIFY_SANITIZER(acquire, &owner);
}

void gate_leave(void)
{
    OS_NOTIFY_SANITIZER(release, &callers);
    callers--;
}

void gate_close(void (*tear_down)(void))
{
    if (!try_to_own())
        return;
    bool was_running = atomic_exchange(&running, false);
    OS_NOTIFY_SANITIZER(acquire, &callers);
    if (callers)
        running = was_running;
    else
        tear_down();
    owner = 0;
}
