/* The text that --explain prints once the program has ended. */
#pragma once

#include "run/transcript.h"

/* How long to wait for the program's other processes after the program has ended. Its helper
 * processes end a moment later, but a daemon never ends. */
enum { EXPLAIN_GRACE_MS = 1000 };

/* Prints what each process in the transcript got, on standard error. `remarks` are sentences about
 * processes that are not in it. `running` names those that have not ended yet. */
void print_explanation(struct arena *arena, const struct transcript *transcript,
                       string_list remarks, string_list running);
