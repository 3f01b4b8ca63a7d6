/* Measures time in a polling loop. It leaves out the periods in which this process was stopped or
 * got no processor, because whatever the loop waits for was probably not running either. */
#pragma once

#include "os/process.h"

/* A zeroed stopwatch starts at its first reading. */
struct stopwatch {
    uint64_t read_at_ms, elapsed_ms;
};

/* Returns the elapsed time. Call it in every iteration of the loop. */
static inline uint64_t stopwatch_read_ms(struct stopwatch *stopwatch)
{
    enum { LONGEST_TURN_MS = 100 };
    uint64_t now = os_now_ms();
    uint64_t turn = stopwatch->read_at_ms ? now - stopwatch->read_at_ms : 0;
    stopwatch->read_at_ms = now;
    stopwatch->elapsed_ms += turn < LONGEST_TURN_MS ? turn : LONGEST_TURN_MS;
    return stopwatch->elapsed_ms;
}
