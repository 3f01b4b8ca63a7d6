/* Detects whether this thread has a seccomp filter of its own. Such a filter may kill the process
 * on fork, or on any other call that the program itself never makes. A filter that process 1 also
 * has is taken to be a container's. Those of Docker, Podman and Flatpak allow child processes. */
#include "os/child.h"

#include "os/posix/posix.h"

#include <sys/prctl.h>
#include <unistd.h>

struct seccomp_state {
    uint32_t mode, filters; /* `filters` is 0 before Linux 5.9, which added the count */
    bool no_new_privileges; /* an unprivileged process must set this to add a filter */
};

static struct seccomp_state seccomp_state_in(const char *status)
{
    return (struct seccomp_state){number_after(status, "\nSeccomp:"),
                                  number_after(status, "\nSeccomp_filters:"),
                                  number_after(status, "\nNoNewPrivs:")};
}

bool os_has_own_sandbox(struct arena *arena)
{
    const char *status = read_kernel_file(arena, "/proc/thread-self/status");
    if (!*status)
        return prctl(PR_GET_SECCOMP) > 0;
    struct seccomp_state own = seccomp_state_in(status);
    if (!own.mode)
        return false;
    /* Process 1 has no other process to compare itself with. */
    if (getpid() == 1)
        return own.filters > 1 || own.no_new_privileges;
    struct seccomp_state first = seccomp_state_in(read_kernel_file(arena, "/proc/1/status"));
    return own.mode != first.mode || own.filters != first.filters ||
           own.no_new_privileges != first.no_new_privileges;
}
