/* What Wine cannot tell a process: its package, the machine's PATH, and who waits for a processor.
 * This file also observes how a process was started. */
#include "fake.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

static LONG WINAPI application_id(UINT32 *room, wchar_t *id)
{
    const struct record *app = fake_record(L"app", 0);
    if (!app)
        return APPMODEL_ERROR_NO_APPLICATION;
    if (*room <= wcslen(app->fields[1]))
        return ERROR_INSUFFICIENT_BUFFER;
    wmemcpy(id, app->fields[1], wcslen(app->fields[1]) + 1);
    return ERROR_SUCCESS;
}

/* With a token it would give that user's variables. */
static BOOL WINAPI expand(HANDLE token, const wchar_t *text, wchar_t *expanded, DWORD room)
{
    const struct record *path = fake_record(L"path", 0);
    if (token || !path || _wcsicmp(text, L"%PATH%") != 0 || room <= wcslen(path->fields[1]))
        return FALSE;
    wmemcpy(expanded, path->fields[1], wcslen(path->fields[1]) + 1);
    return TRUE;
}

/* By offset, so as to share no mistake with mingw's declarations. */
static void make_all_ready(char *process)
{
    enum { READY = 1, IS_64_BIT = sizeof(void *) == 8 };
    const size_t threads_at = IS_64_BIT ? 256 : 184, thread_size = IS_64_BIT ? 80 : 64,
                 state_at = IS_64_BIT ? 68 : 52;
    for (ULONG next = 1; next; process += next) {
        const ULONG *header = (const void *)process;
        for (ULONG i = 0; i < header[1]; i++)
            *(ULONG *)(process + threads_at + i * thread_size + state_at) = READY;
        next = header[0];
    }
}

static LONG WINAPI query_system(ULONG which, void *answer, ULONG size, ULONG *needed)
{
    enum { PROCESSES = 5 };
    LONG status = ((__typeof__(query_system) *)real_function(
        L"ntdll.dll", "NtQuerySystemInformation"))(which, answer, size, needed);
    if (status == 0 && which == PROCESSES && fake_count(L"starved"))
        make_all_ready(answer);
    return status;
}

const struct fake_function fake_process[] = {
    FAKE(GetCurrentApplicationUserModelId, application_id),
    FAKE(ExpandEnvironmentStringsForUserW, expand),
    FAKE(NtQuerySystemInformation, query_system),
    {NULL, NULL},
};

static int first_argument_count;

static void report_changed_arguments(void)
{
    if (__argc != first_argument_count)
        fprintf(stderr, "__argc changed from %d to %d\n", first_argument_count, __argc);
}

void fake_process_begin(void)
{
    first_argument_count = __argc;
    atexit(report_changed_arguments);
    const struct record *note = fake_record(L"note", 0);
    FILE *file = note ? _wfopen(note->fields[1], L"ab") : NULL;
    if (!file)
        return;
    fprintf(file, "console=%d shell32=%d\n", GetConsoleProcessList(&(DWORD){0}, 1) > 0,
            GetModuleHandleW(L"shell32.dll") != NULL);
    fclose(file);
}
