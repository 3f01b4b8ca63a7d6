#include "run/posix/child.h"

#include "os/posix/posix.h"
#include "run/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct child child_prepare(void)
{
    struct child child = {0};
    sigfillset(&child.blocked);
    /* The shell must see this tool stop with the rest of the job. */
    sigdelset(&child.blocked, SIGTSTP);
    sigdelset(&child.blocked, SIGTTIN);
    sigdelset(&child.blocked, SIGTTOU);
    sigprocmask(SIG_BLOCK, &child.blocked, &child.callers_mask);
    /* This tool adopts orphans, so that they still count as the command's processes. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return child;
}

int child_start(struct arena *arena, struct child *child, string_list command)
{
    char **vector = as_vector(arena, command);
    int failure[2], error = 0;
    if (pipe2(failure, O_CLOEXEC) != 0)
        return errno;
    /* If the caller left SIGCHLD ignored, the kernel would discard the child's status. */
    void (*callers_handling)(int) = signal(SIGCHLD, SIG_DFL);
    child->id = fork();
    if (child->id == 0) {
        /* This tool cannot pass SIGKILL on, so the kernel must. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, callers_handling);
        sigprocmask(SIG_SETMASK, &child->callers_mask, NULL);
        execvp(vector[0], vector);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0);
    }
    error = child->id < 0 ? errno : 0;
    close(failure[1]);
    if (read(failure[0], &error, sizeof error) > 0)
        waitpid(child->id, NULL, 0);
    close(failure[0]);
    return error;
}

/* Tells whether the child has not had this signal itself. The terminal sends Ctrl-C to the whole
 * job, and a second copy makes some programs give up on their clean-up. A hang-up goes to the
 * session's leader alone. */
static bool needs_forwarding(const struct child *child, const siginfo_t *signal)
{
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo == SIGALRM || (signal->si_signo == SIGHUP && getsid(0) == getpid());
    return signal->si_code <= 0 && signal->si_pid != child->id && signal->si_pid != getpid();
}

void child_wait(struct child *child, unsigned milliseconds)
{
    struct timespec limit = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    siginfo_t signal;
    if (sigtimedwait(&child->blocked, &signal, &limit) > 0 && !child->has_ended &&
        needs_forwarding(child, &signal))
        kill(child->id, signal.si_signo);
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        if (ended == child->id) {
            child->status = status;
            child->has_ended = true;
        }
}

int child_exit_status(const struct child *child)
{
    if (!WIFSIGNALED(child->status))
        return WEXITSTATUS(child->status);
    int number = WTERMSIG(child->status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    /* A core dump of this tool would replace the program's. */
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return 128 + number;
}

int fail_to_start(struct arena *arena, const char *program, int error)
{
    return fail(arena, error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, program,
                strerror(error));
}
