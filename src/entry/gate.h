/* Lets one thread at a time work on start-up, and keeps the loader from being taken down under a
 * call. */
#pragma once

#include <stdbool.h>

enum startup_progress { START_FAILED, START_UNFINISHED, START_DONE };

/* Around each call that reads the view. Until start-up is done, whichever thread is free takes its
 * next step, and the others wait for as long as that takes. Entering returns at once when a driver
 * or a layer calls back in from within a step.
 *
 * The first step must cope with half-built state, which is what the child of a fork may find. After
 * a failure, the next call starts over. With NULL, no step is taken. */
void gate_enter(enum startup_progress (*step)(bool first));
void gate_leave(void);

/* Calls tear_down unless a call is under way. The next call then starts over. */
void gate_close(void (*tear_down)(void));
