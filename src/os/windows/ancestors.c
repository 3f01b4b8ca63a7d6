/* Implements os/ancestors.h. */
#include "os/ancestors.h"

#include "os/windows/win32.h"

#include <winternl.h>

static void close_process(void *process)
{
    CloseHandle(process);
}

/* Returns zeros if the information is unavailable. */
static PROCESS_BASIC_INFORMATION basic_information(HANDLE process)
{
    PROCESS_BASIC_INFORMATION information = {0};
    FIND_IN_SYSTEM(L"ntdll.dll", NtQueryInformationProcess, query);
    if (query)
        query(process, ProcessBasicInformation, &information, sizeof information, NULL);
    return information;
}

/* The data of one process that the search for ancestors needs. */
struct process_link {
    DWORD parent_id;
    FILETIME created;
};

static struct process_link link_of(HANDLE process)
{
    struct process_link link = {.parent_id =
                                    (DWORD)basic_information(process).InheritedFromUniqueProcessId};
    GetProcessTimes(process, &link.created, &(FILETIME){0}, &(FILETIME){0}, &(FILETIME){0});
    return link;
}

process_info_list os_ancestors(struct arena *arena)
{
    process_info_list ancestors = {0};
    wchar_t *path = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *path);
    struct process_link child = link_of(GetCurrentProcess());
    while (ancestors.count < MAX_ANCESTORS) {
        HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, child.parent_id);
        if (!process)
            break;
        struct process_link parent = link_of(process);
        bool has_path = QueryFullProcessImageNameW(process, 0, path, &(DWORD){MAX_WIDE_LENGTH});
        CloseHandle(process);
        /* If the parent has ended, its id may now belong to a newer process. */
        if (CompareFileTime(&parent.created, &child.created) > 0)
            break;
        const char *executable = has_path ? plain_path(arena, path) : NULL;
        *LIST_ADD(arena, ancestors) =
            (struct process_info){child.parent_id, .executable = executable};
        child = parent;
    }
    return ancestors;
}

/* Returns NULL if the command line cannot be read, as when a 32-bit process reads a 64-bit one. */
static const wchar_t *read_command_line(struct arena *arena, HANDLE process)
{
    PEB block;
    RTL_USER_PROCESS_PARAMETERS parameters;
    if (!ReadProcessMemory(process, basic_information(process).PebBaseAddress, &block, sizeof block,
                           NULL) ||
        !ReadProcessMemory(process, block.ProcessParameters, &parameters, sizeof parameters, NULL))
        return NULL;
    const UNICODE_STRING *remote = &parameters.CommandLine;
    wchar_t *line = arena_alloc(arena, remote->Length / sizeof *line + 2, sizeof *line);
    return ReadProcessMemory(process, remote->Buffer, line, remote->Length, NULL) ? line : NULL;
}

string_list os_arguments(struct arena *arena, unsigned long id)
{
    if (!id)
        return split_command_line(arena, GetCommandLineW());
    HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, id);
    if (!process)
        return (string_list){0};
    struct deferred closing;
    arena_defer(arena, &closing, close_process, process);
    const wchar_t *line = read_command_line(arena, process);
    arena_run_deferred(arena, &closing);
    return line ? split_command_line(arena, line) : (string_list){0};
}
