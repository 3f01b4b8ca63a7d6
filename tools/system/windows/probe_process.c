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

/* For this C library, and for any other that a driver brings. */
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
    return print_to(_open("NUL", _O_WRONLY)); /* even a hidden console is slow */
}

bool helper_send(const void *bytes, size_t size)
{
    DWORD written;
    return WriteFile(channel, bytes, (DWORD)size, &written, NULL) && written == size;
}

bool helper_send_output(void)
{
    setvbuf(stdout, NULL, _IONBF, 0); /* or a crash would lose it */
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

void helper_host_loader(struct arena *arena, bool local)
{
    (void)local;
    /* The program may have kept a driver's own LoadLibrary from places that the user can write. */
    if (os_privilege(arena) != UNPRIVILEGED) {
        string_list folders = system_search_folders(arena);
        tool_set_variable(arena, "PATH", text_join(arena, folders, ";"));
        SetDllDirectoryW(to_wide(arena, folders.items[0])); /* in place of the current folder */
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
