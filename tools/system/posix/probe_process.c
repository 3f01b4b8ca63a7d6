#include "system/probe_process.h"

#include "os/posix/posix.h"
#include "system/tool.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int channel = -1;
static pid_t helper_process;
static void (*_Atomic on_variable_read)(const char *name);

/* Ignores a signal that was sent to the whole job. The signal keeps its default action if the
 * driver raised it, and in any process that the driver forks. */
static void on_job_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_pid == helper_process || getpid() != helper_process) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* This installs handlers, because a process that the driver starts would inherit a blocked or an
 * ignored signal. A signal that the program already ignores stays ignored. */
static void ignore_job_signals(void)
{
    sigset_t signals = job_signals();
    helper_process = getpid();
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&signals, number) == 1 && signal(number, SIG_IGN) != SIG_IGN)
            sigaction(number,
                      &(struct sigaction){.sa_sigaction = on_job_signal,
                                          .sa_flags = SA_SIGINFO | SA_RESTART},
                      NULL);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

static void on_fault(int number)
{
    prctl(PR_SET_DUMPABLE, 0);
    raise(number);
}

/* The kernel starts a crash reporter such as systemd-coredump unless the limit on core files is
 * exactly 1 or the process is not dumpable. A process that is not dumpable cannot read all of
 * /proc/self, which drivers need, so on_fault sets that only after a crash. */
static void make_crashes_quiet(void)
{
    static const int faults[] = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGSYS};
    setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1});
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i],
                  &(struct sigaction){.sa_handler = on_fault, .sa_flags = (int)SA_RESETHAND}, NULL);
}

bool helper_begin(void)
{
    enum { HIGH_DESCRIPTOR = 60 };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* With a process group of its own, a hung probe can be ended together with its children. */
    setpgid(0, 0);
    ignore_job_signals();
    make_crashes_quiet();
#ifdef SYS_close_range
    /* Close the descriptors inherited from the program, so that the probe keeps none of its pipes
     * or locks open. */
    syscall(SYS_close_range, REPLY_DESCRIPTOR + 1, ~0U, 0);
#endif
    channel = fcntl(REPLY_DESCRIPTOR, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (channel < 0) /* The limit on descriptors is lower than that. */
        channel = fcntl(REPLY_DESCRIPTOR, F_DUPFD_CLOEXEC, REPLY_DESCRIPTOR + 1);
    close(REPLY_DESCRIPTOR);
    return channel >= 0;
}

bool helper_send(const void *bytes, size_t size)
{
    ssize_t count;
    do
        count = write(channel, bytes, size);
    while (count < 0 && errno == EINTR);
    return count == (ssize_t)size;
}

bool helper_send_output(void)
{
    setvbuf(stdout, NULL, _IONBF, 0); /* A crash would lose buffered output. */
    return dup2(channel, STDOUT_FILENO) >= 0 && dup2(channel, STDERR_FILENO) >= 0;
}

void helper_end(int status)
{
    _exit(status);
}

double helper_now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void helper_load_clshim(struct arena *arena, bool local)
{
    const char *library = tool_library_path(arena);
    if (library)
        dlopen(library, RTLD_NOW | (local ? RTLD_LOCAL : RTLD_GLOBAL));
}

void helper_watch_variables(void (*on_read)(const char *name))
{
    on_variable_read = on_read;
}

/* Libraries bind to an executable's functions ahead of the C library's, so drivers call this getenv
 * and the secure_getenv below. */
__attribute__((visibility("default"))) char *getenv(const char *name)
{
    void (*on_read)(const char *) = on_variable_read;
    /* A process that the driver forks may have closed the channel, or may outlive its reader. */
    if (on_read && getpid() == helper_process)
        on_read(name);
    size_t length = strlen(name);
    for (char **variable = environ; length && variable && *variable; variable++)
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

/* No check is needed here, because a privileged process never starts a probe. */
__attribute__((visibility("default"))) char *secure_getenv(const char *name)
{
    return getenv(name);
}
