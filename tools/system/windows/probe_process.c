#include "system/probe_process.h"

#include "system/tool.h"
#include "os/process.h"
#include "os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

static HANDLE channel;

static LONG WINAPI end_quietly(EXCEPTION_POINTERS *exception)
{
    helper_end((int)exception->ExceptionRecord->ExceptionCode);
}

/* Redirects the output of this C library, and of any other that a driver loads. */
static bool print_to(int descriptor)
{
    return descriptor >= 0 && _dup2(descriptor, 1) == 0 && _dup2(descriptor, 2) == 0 &&
           SetStdHandle(STD_OUTPUT_HANDLE, (HANDLE)_get_osfhandle(1)) &&
           SetStdHandle(STD_ERROR_HANDLE, (HANDLE)_get_osfhandle(2));
}

bool helper_begin(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(end_quietly);
    HANDLE self = GetCurrentProcess(), output = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetFileType(output) != FILE_TYPE_PIPE ||
        !DuplicateHandle(self, output, self, &channel, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return false;
    /* Output goes to NUL, because even a hidden console is slow. */
    return print_to(_open("NUL", _O_WRONLY));
}

bool helper_send(const void *bytes, size_t size)
{
    DWORD written;
    return WriteFile(channel, bytes, (DWORD)size, &written, NULL) && written == size;
}

bool helper_send_output(void)
{
    setvbuf(stdout, NULL, _IONBF, 0); /* A crash would lose buffered output. */
    setvbuf(stderr, NULL, _IONBF, 0);
    return print_to(_open_osfhandle((intptr_t)channel, _O_WRONLY));
}

void helper_end(int status)
{
    for (;;)
        TerminateProcess(GetCurrentProcess(), (UINT)status);
}

double helper_now_seconds(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void helper_load_clshim(struct arena *arena, bool local)
{
    (void)local;
    /* An elevated program may have removed folders that the user can write from its DLL search
     * path. The probe does the same for the driver's own LoadLibrary calls. */
    if (os_privilege(arena) != UNPRIVILEGED) {
        string_list folders = system_search_folders(arena);
        tool_set_variable(arena, "PATH", text_join(arena, folders, ";"));
        /* This folder replaces the current one in the search path. */
        SetDllDirectoryW(to_wide(arena, folders.items[0]));
    }
    SetEnvironmentVariableW(L"CLSHIM_HIDE", L"driver:*");
    SetEnvironmentVariableW(L"CLSHIM_LOG", L"off");
    const char *library = tool_library_path(arena);
    if (library)
        LoadLibraryW(wide_path(arena, library));
}

void helper_watch_variables(void (*on_read)(const char *name))
{
    (void)on_read;
}
