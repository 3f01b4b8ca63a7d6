/* Runs a program as this tool's child, so that the caller sees the same signals and exit status as
 * if it had started the program itself. */
#pragma once

#include "base/text.h"

#include <signal.h>
#include <sys/types.h>

struct child {
    pid_t id;
    int status; /* This comes from waitpid, once the child has ended. */
    bool has_ended;
    sigset_t blocked, callers_mask;
};

/* Blocks signals, so that none ends this tool before child_exit_status. */
struct child child_prepare(void);
/* Returns 0, or the errno of the failure. */
int child_start(struct arena *arena, struct child *child, string_list command);
/* Returns after that long, or sooner if a signal comes. It passes the signal on to the child. */
void child_wait(struct child *child, unsigned milliseconds);
/* Returns the program's exit status. If a signal ended the program, it ends this tool too. */
int child_exit_status(const struct child *child);

/* Reports the errno of a failed exec, and returns the exit status for it. */
int fail_to_start(struct arena *arena, const char *program, int error);
