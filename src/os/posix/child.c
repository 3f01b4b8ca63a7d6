/* Implements os/child.h with posix_spawn and a pipe. */
#include "os/child.h"

#include "os/files.h"
#include "os/posix/posix.h"
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct os_child {
    pid_t pid;
    int reply;
    bool has_replied, at_end_of_reply, ended;
    bool status_known; /* false if the program ignores SIGCHLD, or reaps every child itself */
    int status;
};

struct helper_file os_find_helper(struct arena *arena, const char *library_path)
{
    struct helper_file helper = {path_beside(arena, library_path, "clshim-probe"), NULL};
    if (access(helper.path, F_OK) != 0)
        helper.fault = "is missing";
    else if (!os_owner_is_trusted(arena, helper.path, library_path))
        helper.fault = "belongs to another user than the library";
    else if (access(helper.path, X_OK) != 0)
        helper.fault = "is not executable";
    return helper;
}

char **as_vector(struct arena *arena, string_list words)
{
    char **vector = arena_alloc(arena, words.count + 1, sizeof *vector);
    for (size_t i = 0; i < words.count; i++)
        vector[i] = text_copy(arena, words.items[i]);
    return vector;
}

sigset_t job_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                  SIGUSR2, SIGTSTP, SIGTTIN, SIGTTOU};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

static bool spawn(pid_t *pid, char *const *arguments, char *const *variables, int reply)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* The pipe is duplicated first, because its descriptor may be 0, 1 or 2 in a program that has
     * closed those. */
    bool ready = posix_spawn_file_actions_adddup2(&actions, reply, REPLY_DESCRIPTOR) == 0;
    for (int standard = STDIN_FILENO; ready && standard <= STDERR_FILENO; standard++)
        ready = posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0) == 0;
    /* Signals for the program's job stay blocked until the helper has set up its handlers. The
     * helper leaves the job's process group itself, after exec. If posix_spawn did that, a stop
     * signal at that moment would stop the child where no shell can continue it, and posix_spawn
     * would never return. */
    sigset_t blocked = job_signals();
    bool started = ready && posix_spawnattr_setsigmask(&attributes, &blocked) == 0 &&
                   posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK) == 0 &&
                   posix_spawn(pid, arguments[0], &actions, &attributes, arguments, variables) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

static char **helper_environment(struct arena *arena, string_list inherited)
{
    /* A preloaded library may call the loader before the helper's main. Give that call no
     * drivers. */
    string_list variables = text_split(arena, "CLSHIM_HIDE=driver:* CLSHIM_LOG=off", " ");
    const char *sanitizer = sanitizer_runtime(arena),
               *preloaded = variable_in(inherited, "LD_PRELOAD");
    if (sanitizer) {
        /* The program's own options may suppress what ASan reports, so a report must not count as a
         * crash of the driver. */
        const char *options = "detect_leaks=0:abort_on_error=0:handle_segv=0:handle_sigbus=0";
        *LIST_ADD(arena, variables) =
            text_format(arena, "LSAN_OPTIONS=%s:exitcode=%d", options, EXIT_HELPER_FAILED);
        *LIST_ADD(arena, variables) =
            text_format(arena, "LD_PRELOAD=%s:%s", sanitizer, preloaded ? preloaded : "");
    }
    string_list own = variables;
    FOR_EACH (variable, inherited) {
        bool replaced = false;
        FOR_EACH (other, own)
            replaced |= strncmp(*other, *variable, strcspn(*other, "=") + 1) == 0;
        if (!replaced)
            *LIST_ADD(arena, variables) = *variable;
    }
    return as_vector(arena, variables);
}

struct os_child *os_child_start(struct arena *arena, string_list arguments,
                                enum child_environment environment)
{
    struct os_child *child = arena_alloc(arena, 1, sizeof *child);
    char **vector = as_vector(arena, arguments);
    char **variables = helper_environment(arena, environment == ENVIRONMENT_AS_LINKED
                                                     ? os_environment_as_linked(arena)
                                                     : os_environment(arena));
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    child->reply = ends[0];
    bool started = fcntl(child->reply, F_SETFL, O_NONBLOCK) == 0 &&
                   spawn(&child->pid, vector, variables, ends[1]);
    close(ends[1]);
    if (!started)
        close(child->reply);
    return started ? child : NULL;
}

/* Polls with a short timeout, because the pipe does not signal the child's exit if a process that
 * the driver started still holds it open. */
void os_children_wait(struct os_child *const *children, size_t count)
{
    struct pollfd pipes[MAX_CHILDREN];
    int milliseconds = 10;
    for (size_t i = 0; i < count; i++) {
        pipes[i] = (struct pollfd){.fd = children[i]->at_end_of_reply ? -1 : children[i]->reply,
                                   .events = POLLIN};
        if (children[i]->at_end_of_reply)
            milliseconds = 1;
        /* If the job was stopped just as the child left the process group, nothing else would
         * continue the child. */
        if (!children[i]->has_replied)
            kill(children[i]->pid, SIGCONT);
    }
    poll(pipes, count, milliseconds);
}

size_t os_child_read(struct os_child *child, void *bytes, size_t size)
{
    ssize_t count = read(child->reply, bytes, size);
    child->has_replied |= count >= 0;
    child->at_end_of_reply = count == 0;
    return count > 0 ? (size_t)count : 0;
}

bool os_child_has_ended(struct os_child *child)
{
    if (!child->ended) {
        pid_t reaped = waitpid(child->pid, &child->status, WNOHANG);
        child->status_known = reaped == child->pid;
        child->ended = child->status_known || (reaped < 0 && errno == ECHILD);
    }
    return child->ended;
}

struct activity_sample {
    pid_t pid;
    struct child_activity activity;
};

static void sample_threads(struct arena *scratch, void *context)
{
    struct activity_sample *sample = context;
    const char *folder = text_format(scratch, "/proc/%ld/task", (long)sample->pid);
    string_list threads = os_list_folder(scratch, folder, "");
    FOR_EACH (thread, threads) {
        char state = task_state(scratch, *thread);
        sample->activity.runnable |= state == 'R';
        sample->activity.stopped |= text_fold(state) == 't';
    }
}

struct child_activity os_child_activity(const struct os_child *child)
{
    clockid_t clock;
    struct timespec used = {0};
    struct activity_sample sample = {child->pid, {0}};
    if (clock_getcpuclockid(child->pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        arena_try_scratch(sample_threads, &sample);
    sample.activity.cpu_ms = (uint64_t)used.tv_sec * 1000 + (uint64_t)used.tv_nsec / 1000000;
    return sample.activity;
}

void os_child_stop(struct os_child *child)
{
    /* The wait has a limit, since a process that is stuck in a kernel driver survives even
     * SIGKILL. */
    enum { KILL_TIMEOUT_MS = 5000 };
    close(child->reply);
    if (os_child_has_ended(child))
        return;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    for (uint64_t start = os_now_ms();
         !os_child_has_ended(child) && os_now_ms() - start < KILL_TIMEOUT_MS;)
        os_sleep_ms(1);
}

/* Returns the name of a signal that a process causes by its own fault, or NULL for any other. */
static const char *fault_name(int signal)
{
    static const char *const names[NSIG] = {
        [SIGILL] = "SIGILL", [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",
        [SIGFPE] = "SIGFPE", [SIGSEGV] = "SIGSEGV", [SIGSYS] = "SIGSYS",
    };
    return signal < NSIG ? names[signal] : NULL;
}

enum child_end os_child_end(const struct os_child *child)
{
    if (!child->status_known)
        return CHILD_FAILED;
    if (WIFEXITED(child->status))
        return WEXITSTATUS(child->status) == EXIT_HELPER_FAILED ? CHILD_INCONCLUSIVE : CHILD_FAILED;
    int signal = WTERMSIG(child->status);
    /* This process may survive a signal that killed the child, since a child inherits neither the
     * handlers nor this thread's signal mask. */
    struct sigaction own = {.sa_handler = SIG_DFL};
    sigaction(signal, NULL, &own);
    /* A program's SIGSYS handler may emulate the system calls that its sandbox traps. */
    if (signal == SIGSYS && own.sa_handler != SIG_DFL && own.sa_handler != SIG_IGN)
        return CHILD_INCONCLUSIVE;
    if (fault_name(signal))
        return CHILD_FAILED;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return own.sa_handler != SIG_DFL || sigismember(&blocked, signal) ? CHILD_INCONCLUSIVE
                                                                      : CHILD_KILLED;
}

const char *os_child_exit_text(struct arena *arena, const struct os_child *child)
{
    if (!child->status_known)
        return "crashed or exited";
    if (WIFEXITED(child->status))
        return text_format(arena, "exited with status %d", WEXITSTATUS(child->status));
    int signal = WTERMSIG(child->status);
    if (fault_name(signal))
        return text_format(arena, "crashed with signal %d (%s)", signal, fault_name(signal));
    return text_format(arena, "was killed by signal %d%s", signal,
                       signal == SIGKILL ? " (SIGKILL)" : "");
}
