/* Implements os/process.h. */
#include "os/process.h"

#include "os/windows/win32.h"

const char os_list_separator = ';';

enum privilege os_privilege(struct arena *arena)
{
    const TOKEN_MANDATORY_LABEL *label = token_information(arena, TokenIntegrityLevel);
    if (!label)
        return ELEVATED;
    PSID sid = label->Label.Sid;
    DWORD level = *GetSidSubAuthority(sid, *GetSidSubAuthorityCount(sid) - 1U);
    return level >= SECURITY_MANDATORY_HIGH_RID ? ELEVATED : UNPRIVILEGED;
}

const char *os_variable(struct arena *arena, const char *name)
{
    const wchar_t *wide_name = to_wide(arena, name);
    DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = arena_alloc(arena, size + 1, sizeof *value);
    GetEnvironmentVariableW(wide_name, value, size);
    return *value ? from_wide(arena, value) : NULL;
}

static void free_environment(void *block)
{
    FreeEnvironmentStringsW(block);
}

string_list os_environment(struct arena *arena)
{
    wchar_t *block = GetEnvironmentStringsW();
    if (!block)
        arena_exhausted(arena);
    struct deferred freeing;
    arena_defer(arena, &freeing, free_environment, block);
    string_list variables = from_wide_list(arena, block);
    arena_run_deferred(arena, &freeing);
    return variables;
}

/* Windows reads PATH again for each DLL, so the current environment is the one that counts. */
string_list os_environment_as_linked(struct arena *arena)
{
    return os_environment(arena);
}

bool os_has_variable(struct arena *arena, const char *name)
{
    return GetEnvironmentVariableW(to_wide(arena, name), NULL, 0) > 0;
}

/* A shared C runtime that is already loaded has its own copy of the environment, which a driver's
 * getenv reads, so that is updated too. Each call takes the lock of the copy that it changes. */
void os_add_variables(struct arena *arena, string_list variables)
{
    static const wchar_t *const runtimes[] = {L"msvcrt.dll", L"ucrtbase.dll"};
    typedef int(__cdecl * put_function)(const wchar_t *);
    FOR_EACH (variable, variables) {
        wchar_t *name = to_wide(arena, *variable);
        for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
            HMODULE runtime = GetModuleHandleW(runtimes[i]);
            any_function put = runtime ? (any_function)GetProcAddress(runtime, "_wputenv") : NULL;
            if (put)
                ((put_function)put)(name);
        }
        wchar_t *value = wcschr(name, L'=');
        *value++ = L'\0';
        if (!SetEnvironmentVariableW(name, value))
            arena_exhausted(arena);
    }
}

const char *os_program_path(struct arena *arena)
{
    return module_path(arena, NULL);
}

const char *os_started_path(void)
{
    return NULL;
}

const char *os_own_path(struct arena *arena)
{
    return module_path(arena, (HMODULE)&own_image);
}

unsigned long os_process_id(void)
{
    return GetCurrentProcessId();
}

bool os_process_is_alive(struct arena *arena, unsigned long id)
{
    (void)arena;
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
    bool is_alive = process && WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    if (process)
        CloseHandle(process);
    return is_alive;
}

/* The line also goes to the debugger, because a program with a window has no stderr. */
void os_write_error(struct arena *arena, const char *line)
{
    OutputDebugStringW(to_wide(arena, line));
    write_text(arena, STD_ERROR_HANDLE, line);
}

/* This clock excludes sleep. Otherwise a laptop that was closed during a probe would find its
 * driver hung. */
uint64_t os_now_ms(void)
{
    ULONGLONG hundreds_of_nanoseconds = 0;
    QueryUnbiasedInterruptTime(&hundreds_of_nanoseconds);
    return hundreds_of_nanoseconds / 10000;
}

void os_sleep_ms(unsigned milliseconds)
{
    Sleep(milliseconds);
}
