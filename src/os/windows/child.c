/* Implements os/child.h with a job object and an anonymous pipe. */
#include "os/child.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/windows/win32.h"

#include <stdlib.h>
#include <winternl.h>

/* Closing the job's handle kills the child and everything that it started, even if this process
 * dies. */
struct os_child {
    HANDLE process, thread, job, reply;
    DWORD exit_code;
};

/* The layer for another architecture, such as clshim-layer-win32.dll, has its own helper, such as
 * clshim-probe-win32.exe. */
struct helper_file os_find_helper(struct arena *arena, const char *library_path)
{
    const char *name = text_file_name(library_path);
    const char *kind = nocase_starts_with(name, "clshim-layer-win") ? strrchr(name, '-') : "";
    name = text_format(arena, "clshim-probe%.*s.exe", (int)strcspn(kind, "."), kind);
    const char *path = path_beside(arena, library_path, name);
    bool present = os_file_info(arena, path).type == PATH_FILE;
    return (struct helper_file){path, present ? NULL : "is missing"};
}

static HANDLE make_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job)
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/* The child inherits the pipe, and no other handle of the program. It gets no console, since even a
 * hidden one is another process, conhost.exe. The pipe is its standard error too, because without a
 * handle there, the C library would discard stderr even after the child has redirected it. */
static bool spawn(const wchar_t *program, wchar_t *command, HANDLE pipe,
                  PROCESS_INFORMATION *started)
{
    void *attributes[32]; /* large enough for a list of one attribute */
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup,
                        .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                        .hStdOutput = pipe,
                        .hStdError = pipe},
        .lpAttributeList = (void *)attributes,
    };
    if (!SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !InitializeProcThreadAttributeList((void *)attributes, 1, 0, &(SIZE_T){sizeof attributes}))
        return false;
    bool running =
        UpdateProcThreadAttribute((void *)attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &pipe,
                                  sizeof pipe, NULL, NULL) &&
        CreateProcessW(program, command, NULL, NULL, TRUE,
                       DETACHED_PROCESS | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, NULL,
                       NULL, &startup.StartupInfo, started);
    DeleteProcThreadAttributeList((void *)attributes);
    return running;
}

/* Where Windows forbids a child process, starting one simply fails. */
bool os_has_own_sandbox(struct arena *arena)
{
    (void)arena;
    return false;
}

struct os_child *os_child_start(struct arena *arena, string_list arguments,
                                enum child_environment environment)
{
    (void)environment; /* on Windows, the two environments are the same */
    enum { PIPE_SIZE = 1 << 16 };
    struct os_child *child = arena_alloc(arena, 1, sizeof *child);
    const wchar_t *program = wide_path(arena, arguments.items[0]);
    /* The arguments are options and file paths, so none contains a quote or ends in a backslash. */
    wchar_t *command =
        to_wide(arena, text_format(arena, "\"%s\"", text_join(arena, arguments, "\" \"")));
    HANDLE reply, pipe;
    if (!CreatePipe(&reply, &pipe, NULL, PIPE_SIZE))
        return NULL;
    /* A helper that is damaged or has the wrong architecture must not bring up an error dialog. */
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    PROCESS_INFORMATION started;
    bool running = spawn(program, command, pipe, &started);
    SetThreadErrorMode(mode, NULL);
    CloseHandle(pipe);
    if (!running) {
        CloseHandle(reply);
        return NULL;
    }
    *child = (struct os_child){started.hProcess, started.hThread, make_job(), .reply = reply};
    AssignProcessToJobObject(child->job, child->process);
    ResumeThread(child->thread);
    return child;
}

/* An anonymous pipe cannot be waited on, so the caller polls. It needs every child to finish, so
 * waiting for any one of them loses no time. */
void os_children_wait(struct os_child *const *children, size_t count)
{
    enum { POLL_MS = 10 };
    WaitForSingleObject(children[count - 1]->process, POLL_MS);
}

size_t os_child_read(struct os_child *child, void *bytes, size_t size)
{
    DWORD waiting = 0, count = 0;
    if (PeekNamedPipe(child->reply, NULL, 0, NULL, &waiting, NULL) && waiting)
        ReadFile(child->reply, bytes, waiting < size ? waiting : (DWORD)size, &count, NULL);
    return count;
}

bool os_child_has_ended(struct os_child *child)
{
    return WaitForSingleObject(child->process, 0) == WAIT_OBJECT_0 &&
           GetExitCodeProcess(child->process, &child->exit_code);
}

static struct child_activity activity_in(const SYSTEM_PROCESS_INFORMATION *process, DWORD id)
{
    for (; (uintptr_t)process->UniqueProcessId != id;
         process = (const void *)((const char *)process + process->NextEntryOffset))
        if (!process->NextEntryOffset)
            return (struct child_activity){0};
    struct child_activity activity = {
        .cpu_ms = (uint64_t)(process->UserTime.QuadPart + process->KernelTime.QuadPart) / 10000};
    const SYSTEM_THREAD_INFORMATION *threads = (const void *)(process + 1);
    for (ULONG i = 0; i < process->NumberOfThreads; i++)
        activity.runnable |=
            threads[i].ThreadState >= StateReady && threads[i].ThreadState <= StateStandby;
    return activity;
}

/* Only the list of all processes shows whether a thread is waiting for a processor. Suspending a
 * thread is the documented way to learn whether it is suspended already. That wakes the thread, so
 * it is done last. */
struct child_activity os_child_activity(const struct os_child *child)
{
    struct child_activity activity = {0};
    ULONG size = 0;
    query_system(SystemProcessInformation, NULL, &size);
    size *= 2; /* leaves room for processes that start meanwhile */
    void *list = size ? malloc(size) : NULL;
    if (list && query_system(SystemProcessInformation, list, &size))
        activity = activity_in(list, GetProcessId(child->process));
    free(list);
    activity.stopped = (LONG)SuspendThread(child->thread) > 0;
    ResumeThread(child->thread);
    return activity;
}

void os_child_stop(struct os_child *child)
{
    TerminateProcess(child->process, EXIT_FAILURE);
    if (child->job)
        CloseHandle(child->job);
    CloseHandle(child->thread);
    CloseHandle(child->process);
    CloseHandle(child->reply);
}

/* Whether the exit code is one that an antivirus gives as its reason. */
static bool names_a_virus(DWORD code)
{
    const DWORD status_virus_infected = 0xC0000906, status_virus_deleted = 0xC0000907;
    return code == status_virus_infected || code == status_virus_deleted;
}

/* An exception's code has the top bit set. So do three codes that come from outside the process:
 * the -1 of PowerShell's Stop-Process, that of Ctrl+C, and "access denied". */
static bool is_exception(DWORD code)
{
    const DWORD status_access_denied = 0xC0000022;
    return code > INT32_MAX && code != UINT32_MAX && code != STATUS_CONTROL_C_EXIT &&
           code != status_access_denied;
}

/* Windows does not distinguish an exit from a termination: whoever ends a process chooses its exit
 * code. So only the codes of an exception, of abort() and of success are attributed to the
 * driver. */
enum child_end os_child_end(const struct os_child *child)
{
    enum { ABORTED = 3 };
    DWORD code = child->exit_code;
    if (code == EXIT_HELPER_FAILED || names_a_virus(code))
        return CHILD_INCONCLUSIVE;
    return is_exception(code) || code == ABORTED || code == EXIT_SUCCESS ? CHILD_FAILED
                                                                         : CHILD_KILLED;
}

const char *os_child_exit_text(struct arena *arena, const struct os_child *child)
{
    DWORD code = child->exit_code;
    if (is_exception(code))
        return text_format(arena, "crashed with exception 0x%08lX", code);
    const char *alternative = os_child_end(child) == CHILD_KILLED
                                  ? "was ended by another program (such as an antivirus) or "
                                  : "";
    return text_format(
        arena, code > INT32_MAX ? "%sexited with status 0x%08lX" : "%sexited with status %lu",
        alternative, code);
}
