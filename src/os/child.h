/* Starts and watches child processes that send a reply, with as little effect on the host program
 * as possible. */
#pragma once

#include "base/text.h"

/* The helper exits with EXIT_HELPER_FAILED if it fails for a reason other than the driver. */
enum { MAX_CHILDREN = 8, EXIT_HELPER_FAILED = 113 };

struct helper_file {
    const char *path;
    const char *fault; /* why it cannot be used, such as "is missing"; or NULL */
};

/* Finds the probe helper, clshim-probe, in the folder of the library. */
struct helper_file os_find_helper(struct arena *arena, const char *library_path);

/* Whether this thread restricts its own system calls, so that starting a child could kill the
 * process. */
bool os_has_own_sandbox(struct arena *arena);

/* Which variables a child gets: those of os_environment, or those of os_environment_as_linked. */
enum child_environment { ENVIRONMENT_AS_IT_IS, ENVIRONMENT_AS_LINKED };

/* Starts a child. The first argument is the executable's path. Returns NULL on failure. */
struct os_child *os_child_start(struct arena *arena, string_list arguments,
                                enum child_environment environment);
/* Waits until one of the children may have written or exited, for a few milliseconds at most. */
void os_children_wait(struct os_child *const *children, size_t count);
/* Reads from the child's reply without blocking. Returns 0 if nothing has arrived. */
size_t os_child_read(struct os_child *child, void *bytes, size_t size);
bool os_child_has_ended(struct os_child *child);

struct child_activity {
    bool stopped;
    bool runnable;   /* one of its threads is running or is ready to run */
    uint64_t cpu_ms; /* processor time so far; meaningful only if it is runnable */
};

/* Returns zeros for whatever the system does not report. */
struct child_activity os_child_activity(const struct os_child *child);
/* Kills the child if it is still running, and releases its resources. */
void os_child_stop(struct os_child *child);

enum child_end {
    CHILD_FAILED, /* it crashed or exited, as far as is known */
    CHILD_KILLED, /* it was killed from outside, such as for lack of memory */
    /* The helper itself failed, or died of a signal that this process would survive. */
    CHILD_INCONCLUSIVE,
};

/* These two functions are for a child that has ended. */
enum child_end os_child_end(const struct os_child *child);
/* Returns a text such as "crashed with signal 11 (SIGSEGV)" or "exited with status 1". */
const char *os_child_exit_text(struct arena *arena, const struct os_child *child);
