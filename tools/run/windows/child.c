#include "run/windows/child.h"

#include "os/process.h"

#include <wchar.h>

/* The console's handler takes no argument of ours, so it finds the job here. */
static HANDLE current_job;

static void end_job_with_this_tool(HANDLE job, bool on)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_BREAKAWAY_OK | (on ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0)};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* The console sends each event to the program too, and the program decides what follows. After
 * Ctrl-C or Ctrl-Break this tool goes on waiting. Any other event, such as the closing of the
 * window, ends this tool, and that must not cut the program's own clean-up short. */
static BOOL WINAPI on_console_event(DWORD event)
{
    if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT)
        return TRUE;
    end_job_with_this_tool(current_job, false);
    return FALSE;
}

/* Returns the end of this tool's command line, exactly as it was written. Programs such as cmd.exe
 * split their command line by rules of their own, so quoting the words again could change them. */
static wchar_t *last_words(struct arena *arena, size_t word_count)
{
    const wchar_t *line = GetCommandLineW();
    size_t own_count = split_command_line(arena, line).count - word_count, length = wcslen(line);
    wchar_t *copy = arena_alloc(arena, length + 1, sizeof *copy);
    /* The command starts at the first character that adds a word to this tool's own. */
    size_t start = 0;
    for (; start < length; start++) {
        copy[start] = line[start];
        if (split_command_line(arena, copy).count > own_count)
            break;
    }
    return wmemcpy(copy, line, length) + start;
}

static HANDLE inheritable(DWORD stream)
{
    HANDLE handle = GetStdHandle(stream);
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

DWORD child_create(struct arena *arena, struct child *child, size_t word_count)
{
    /* The program gets this tool's own start-up information, such as a shortcut's window state. */
    STARTUPINFOW startup;
    GetStartupInfoW(&startup);
    startup.lpReserved = NULL;
    startup.dwFlags |= STARTF_USESTDHANDLES;
    startup.hStdInput = inheritable(STD_INPUT_HANDLE);
    startup.hStdOutput = inheritable(STD_OUTPUT_HANDLE);
    startup.hStdError = inheritable(STD_ERROR_HANDLE);
    wchar_t *command = last_words(arena, word_count);

    current_job = CreateJobObjectW(NULL, NULL);
    end_job_with_this_tool(current_job, true);
    PROCESS_INFORMATION started;
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup,
                        &started))
        return GetLastError();
    *child = (struct child){started.hProcess, started.hThread, current_job};
    AssignProcessToJobObject(child->job, child->process);
    return 0;
}

DWORD child_run(const struct child *child)
{
    SetConsoleCtrlHandler(on_console_event, TRUE);
    ResumeThread(child->thread);
    WaitForSingleObject(child->process, INFINITE);
    end_job_with_this_tool(child->job, false);
    DWORD status = 0;
    GetExitCodeProcess(child->process, &status);
    return status;
}

const char *executable_of(struct arena *arena, HANDLE process)
{
    DWORD size = MAX_WIDE_LENGTH;
    wchar_t *path = arena_alloc(arena, size, sizeof *path);
    return QueryFullProcessImageNameW(process, 0, path, &size) ? plain_path(arena, path) : "";
}

string_list child_wait_for_others(struct arena *arena, const struct child *child,
                                  unsigned milliseconds)
{
    enum { MOST_PROCESSES = 4096, STEP_MS = 20 };
    JOBOBJECT_BASIC_PROCESS_ID_LIST *list;
    const DWORD size = sizeof *list + MOST_PROCESSES * sizeof(ULONG_PTR);
    list = arena_alloc(arena, size, 1);
    uint64_t start = os_now_ms();
    while (QueryInformationJobObject(child->job, JobObjectBasicProcessIdList, list, size, NULL) &&
           list->NumberOfProcessIdsInList && os_now_ms() - start < milliseconds)
        os_sleep_ms(STEP_MS);

    string_list names = {0};
    const ULONG_PTR *ids = list->ProcessIdList;
    for (DWORD i = 0; i < list->NumberOfProcessIdsInList; i++) {
        HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)ids[i]);
        if (!process)
            continue;
        const char *name = text_file_name(executable_of(arena, process));
        CloseHandle(process);
        *LIST_ADD(arena, names) = text_format(arena, "%s (%lu)", name, (DWORD)ids[i]);
    }
    return names;
}
