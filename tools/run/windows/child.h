/* Runs a program as this tool's child, on the same console and with the same standard handles. */
#pragma once

#include "os/windows/win32.h"

struct child {
    HANDLE process, thread;
    HANDLE job; /* The job holds the program and all that it starts. */
};

/* Creates the process, suspended, from the last `word_count` words of this tool's command line.
 * Returns 0, or the error. */
DWORD child_create(struct arena *arena, struct child *child, size_t word_count);
/* Lets the program run, waits for its end and returns its exit status. Ctrl-C does not end this
 * tool from now on. If this tool is terminated meanwhile, the program's processes are too. */
DWORD child_run(const struct child *child);
/* Waits up to that long for the program's other processes, and names those that still run. */
string_list child_wait_for_others(struct arena *arena, const struct child *child,
                                  unsigned milliseconds);

/* Returns the path of a process's executable, or an empty string if it cannot be told. */
const char *executable_of(struct arena *arena, HANDLE process);
