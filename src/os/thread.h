/* The calling thread, and what may happen to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Never 0. */
uintptr_t os_thread_id(void);

/* Gives the old value. */
bool os_allow_cancellation(bool allowed);

/* Has in_child called in the child of each fork, on the only thread that it has. */
void os_watch_forks(void (*in_child)(void));

/* A program's ThreadSanitizer sees our calls of the C library, but not our atomics. These tell it
 * that what came before a release of the address is over by the time of an acquire. */
#ifdef _WIN32
#define OS_NOTIFY_SANITIZER(event, address) (void)0
#else
void sanitizer_acquire(const void *address) __asm__("__tsan_acquire") __attribute__((weak));
void sanitizer_release(const void *address) __asm__("__tsan_release") __attribute__((weak));
#define OS_NOTIFY_SANITIZER(event, address)                                                        \
    (sanitizer_##event ? sanitizer_##event(address) : (void)0)
#endif
