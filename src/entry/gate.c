/* The gate's state is in three atomic variables. Only the owner changes `running` and `begun`.
 *
 *   State     owner  running  begun  Meaning
 *   idle      0      false    false  start-up has not begun, has failed, or was torn down
 *   stepping  ID     false    any    that thread is taking a step of start-up
 *   paused    0      false    true   start-up is between steps, and any thread may take the next
 *   running   0      true     false  start-up is done, and calls pass without waiting
 *   closing   ID     false    any    that thread is in gate_close
 *
 * The transitions are:
 *
 *   idle, paused      -> stepping   gate_enter has won the compare-and-swap on `owner`
 *   stepping          -> paused     the step returned START_UNFINISHED
 *   stepping          -> running    the step returned START_DONE
 *   stepping          -> idle       the step returned START_FAILED
 *   any with no owner -> closing    gate_close has won the compare-and-swap
 *   closing           -> idle       no call was in progress, and the state is freed
 *   closing           -> as before  a call was in progress
 *   stepping, paused  -> idle       in the child of a fork, unless the owner itself forked
 *
 * A thread may also own the gate for a moment while `running` is true. It then takes no step. */
#include "entry/gate.h"

#include "os/library.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdatomic.h>

static atomic_uintptr_t owner;
static atomic_bool running, begun;
/* The number of calls that may be reading the view. If the loader started before main, process exit
 * looks the same as dlclose, although other threads may still be calling. So memory is freed only
 * while this count is zero. */
static atomic_uint callers;

/* The child of a fork has neither the other threads nor the probes, so an unfinished start-up
 * begins again. The exception is a fork from within a step, which that step goes on to finish. */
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

/* Waits until this thread owns the gate. Returns false if it was the owner already, which means
 * that a driver is calling back, or if another thread has finished start-up. */
static bool become_owner(void)
{
    enum { PAUSE_MS = 1 };
    for (; owner != os_thread_id(); os_sleep_ms(PAUSE_MS)) {
        /* A step may need the dynamic linker's lock. A plugin's constructor may hold that lock now
         * and be about to call OpenCL. It must go first, or the two threads deadlock. */
        if (!owner && !running)
            os_await_linker();
        if (running || try_to_own())
            return owner == os_thread_id();
    }
    return false;
}

static void take_steps(enum startup_progress (*step)(bool first))
{
    /* Cancellation is disabled, because a thread that was cancelled in a step would stay the
     * owner. */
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
