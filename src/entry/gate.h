/* The gate lets one thread at a time work on start-up, and keeps the loader from being torn down
 * during a call. gate.c lists its states. */
#pragma once

#include <stdbool.h>

enum startup_progress { START_FAILED, START_UNFINISHED, START_DONE };

/* Every call that reads the view is enclosed in gate_enter and gate_leave. Until start-up is done,
 * one thread at a time takes the next step, and the others wait without a time limit. If a driver
 * or a layer calls back from within a step, gate_enter returns at once.
 *
 * The first step must handle half-built state, which the child of a fork may inherit. After a
 * failure, the next call starts over. If step is NULL, no step is taken. */
void gate_enter(enum startup_progress (*step)(bool first));
void gate_leave(void);

/* Calls tear_down, unless a call is in progress. The next call then runs start-up again. */
void gate_close(void (*tear_down)(void));
