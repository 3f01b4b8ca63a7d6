/* The calling thread: its id, cancellation and forks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returns an id that is never 0. */
uintptr_t os_thread_id(void);

/* Enables or disables cancellation of this thread, and returns the previous state. */
bool os_allow_cancellation(bool allowed);

/* Registers a function to be called in the child of each fork. */
void os_watch_forks(void (*in_child)(void));

/* A program's ThreadSanitizer sees our calls to the C library, but not our atomics.
 * OS_NOTIFY_SANITIZER tells it that everything before a `release` of an address happens before a
 * later `acquire`. */
#ifdef _WIN32
#define OS_NOTIFY_SANITIZER(event, address) (void)0
#else
void sanitizer_acquire(const void *address) __asm__("__tsan_acquire") __attribute__((weak));
void sanitizer_release(const void *address) __asm__("__tsan_release") __attribute__((weak));
#define OS_NOTIFY_SANITIZER(event, address)                                                        \
    (sanitizer_##event ? sanitizer_##event(address) : (void)0)
#endif
