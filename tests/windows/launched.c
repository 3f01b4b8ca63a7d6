/* A Windows program for clshim-run to start. Its first argument says what it does:
 *   line            prints its command line, in UTF-8, and exits with 0xC0000135
 *   interrupt       presses Ctrl-C for its whole console, and exits with 7 once it has handled that
 *   console WORD... runs that command on a new console, and prints its exit status in hex
 *   leave           starts a copy that waits, and does not wait for it
 *   wait            runs until a file named "go" appears */
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

static HANDLE interrupted;

static BOOL WINAPI on_console_event(DWORD event)
{
    return event == CTRL_C_EVENT && SetEvent(interrupted);
}

static int print_command_line(void)
{
    char line[4096] = "";
    WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, line, sizeof line, NULL, NULL);
    puts(line);
    return (int)0xC0000135;
}

static int interrupt(void)
{
    interrupted = CreateEventW(NULL, TRUE, FALSE, NULL);
    SetConsoleCtrlHandler(on_console_event, TRUE);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    if (WaitForSingleObject(interrupted, 20000) != WAIT_OBJECT_0)
        return 1;
    Sleep(200); /* A parent that Ctrl-C ends needs a moment to do so. */
    return 7;
}

static HANDLE start(wchar_t *command, DWORD flags)
{
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started = {NULL};
    CreateProcessW(NULL, command, NULL, NULL, FALSE, flags, NULL, NULL, &startup, &started);
    return started.hProcess;
}

static int run_on_new_console(void)
{
    SetConsoleCtrlHandler(NULL, FALSE); /* A process inherits the choice to ignore Ctrl-C. */
    HANDLE process =
        start(wcsstr(GetCommandLineW(), L" console ") + strlen(" console "), CREATE_NO_WINDOW);
    DWORD status = 0;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    printf("%lx\n", status);
    return 0;
}

static int wait_for_file(void)
{
    for (int i = 0; i < 3000 && GetFileAttributesW(L"go") == INVALID_FILE_ATTRIBUTES; i++)
        Sleep(20);
    return !CreateDirectoryW(L"done", NULL);
}

int main(int count, char **arguments)
{
    const char *action = count > 1 ? arguments[1] : "";
    if (strcmp(action, "line") == 0)
        return print_command_line();
    if (strcmp(action, "interrupt") == 0)
        return interrupt();
    if (strcmp(action, "console") == 0)
        return run_on_new_console();
    if (strcmp(action, "leave") == 0)
        return !start((wchar_t[]){L"launched wait"}, DETACHED_PROCESS);
    return strcmp(action, "wait") == 0 ? wait_for_file() : 2;
}
