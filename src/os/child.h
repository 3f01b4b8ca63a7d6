/* Child processes that send a reply, and that the program should not notice. */
#pragma once

#include "base/text.h"

/* The second is the helper's exit code when the fault is its own. */
enum { MAX_CHILDREN = 8, EXIT_HELPER_FAILED = 113 };

struct helper_file {
    const char *path;
    const char *fault; /* why it cannot be used, such as "is missing"; or NULL */
};

/* The probe helper beside a library. */
struct helper_file os_find_helper(struct arena *arena, const char *library_path);

/* Whether this thread has given up system calls, so that starting a child could end the process. */
bool os_has_own_sandbox(struct arena *arena);

/* The variables that a child gets: those of os_environment, or of os_environment_as_linked. */
enum child_environment { ENVIRONMENT_AS_IT_IS, ENVIRONMENT_AS_LINKED };

/* The first argument is the executable's path. NULL if it cannot be started. */
struct os_child *os_child_start(struct arena *arena, string_list arguments,
                                enum child_environment environment);
/* Returns when one of them may have news, and after a short while in any case. */
void os_children_wait(struct os_child *const *children, size_t count);
/* Never waits: 0 if nothing has come. */
size_t os_child_read(struct os_child *child, void *bytes, size_t size);
bool os_child_has_ended(struct os_child *child);

struct child_activity {
    bool stopped;
    bool runnable;   /* one of its threads has a processor, or waits for one */
    uint64_t cpu_ms; /* used so far; only meaningful while it is runnable */
};

/* All zeros where the system does not tell. */
struct child_activity os_child_activity(const struct os_child *child);
/* Ends the child if it still runs, and leaves nothing of it behind. */
void os_child_stop(struct os_child *child);

enum child_end {
    CHILD_FAILED,       /* it crashed or exited, for all that is known */
    CHILD_KILLED,       /* from outside, as for a lack of memory */
    CHILD_INCONCLUSIVE, /* the helper failed, or met a signal that this process would survive */
};

/* These two are for a child that has ended. */
enum child_end os_child_end(const struct os_child *child);
/* "crashed with signal 11 (SIGSEGV)", "exited with status 1". */
const char *os_child_exit_text(struct arena *arena, const struct os_child *child);
