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

/* Windows reads PATH anew for each DLL. */
string_list os_environment_as_linked(struct arena *arena)
{
    return os_environment(arena);
}

const char *os_program_path(struct arena *arena)
{
    return module_path(arena, NULL);
}

const char *os_started_path(void)
{
    return NULL;
}

const char *os_started_name(void)
{
    return NULL;
}

/* The C library's own splitter. CommandLineToArgvW would load the shell into the program. */
int get_wide_arguments(int *count, wchar_t ***vector, wchar_t ***environment, int expand_wildcards,
                       int *new_mode) __asm__(SYMBOL_PREFIX "__wgetmainargs");

/* Windows has no documented way to read another process's command line. */
string_list os_arguments(struct arena *arena, unsigned generation)
{
    int count = 0;
    wchar_t **vector, **environment;
    string_list arguments = {0};
    get_wide_arguments(&count, &vector, &environment, false, &(int){0});
    for (int i = 0; !generation && i < count; i++)
        *LIST_ADD(arena, arguments) = from_wide(arena, vector[i]);
    return arguments;
}

const char *os_own_path(struct arena *arena)
{
    return module_path(arena, (HMODULE)&own_image);
}

unsigned long os_process_id(void)
{
    return GetCurrentProcessId();
}

bool os_process_exists(unsigned long id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
    bool exists = process && WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    if (process)
        CloseHandle(process);
    return exists;
}

/* A program with a window has no stderr. */
void os_write_error(struct arena *arena, const char *line)
{
    OutputDebugStringW(to_wide(arena, line));
    write_text(arena, STD_ERROR_HANDLE, line);
}

/* Less the time asleep, or a laptop that was closed during a probe would find its driver hung. */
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
