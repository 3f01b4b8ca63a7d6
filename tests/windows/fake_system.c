#include "fake.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

typedef void (*any_function)(void);

static struct record records[MOST_RECORDS];
static size_t record_count;
int fake_open_count;

static __typeof__(GetProcAddress) *real_find;
static __typeof__(LoadLibraryExW) *real_load;
static __typeof__(GetTokenInformation) *real_token;

const struct record *fake_record(const wchar_t *kind, size_t index)
{
    for (size_t i = 0; i < record_count; i++)
        if (wcscmp(records[i].fields[0], kind) == 0 && index-- == 0)
            return &records[i];
    return NULL;
}

size_t fake_count(const wchar_t *kind)
{
    size_t count = 0;
    while (fake_record(kind, count))
        count++;
    return count;
}

bool fake_fails(const wchar_t *function, const wchar_t *how)
{
    const struct record *record = fake_record(L"fail", 0);
    return record && wcscmp(record->fields[1], function) == 0 &&
           wcscmp(record->fields[2], how) == 0;
}

static void read_script(const wchar_t *path)
{
    static char bytes[1 << 16];
    static wchar_t text[1 << 16];
    FILE *file = _wfopen(path, L"rb");
    if (!file || !fread(bytes, 1, sizeof bytes - 1, file))
        abort();
    fclose(file);
    MultiByteToWideChar(CP_UTF8, 0, bytes, -1, text, 1 << 16);
    for (wchar_t *at = text; *at; record_count++) {
        bool line_ended = false;
        for (size_t i = 0; i < MOST_FIELDS; i++) {
            records[record_count].fields[i] = line_ended ? L"" : at;
            if (line_ended)
                continue;
            at += wcscspn(at, L"\t\n");
            line_ended = *at == '\n';
            *at++ = '\0';
        }
    }
}

any_function real_function(const wchar_t *dll, const char *name)
{
    return (any_function)real_find(GetModuleHandleW(dll), name);
}

static FARPROC WINAPI find(HMODULE module, const char *name)
{
    const struct fake_function *const lists[] = {fake_discovery, fake_dxcore, fake_dxgi,
                                                 fake_process};
    wchar_t wide[128] = L"";
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, 127);
    for (size_t i = 0; i < ARRAYSIZE(lists); i++)
        for (const struct fake_function *fake = lists[i]; fake->name; fake++)
            if (strcmp(name, fake->name) == 0)
                return fake_fails(wide, L"missing") ? NULL : (FARPROC)fake->function;
    return real_find(module, name);
}

/* A system DLL asked for in any other way could come from the program's folder. */
static HMODULE WINAPI load(const wchar_t *name, HANDLE file, DWORD flags)
{
    if (wcschr(name, '\\'))
        return real_load(name, file, flags);
    if (flags != LOAD_LIBRARY_SEARCH_SYSTEM32)
        abort();
    return GetModuleHandleW(L"ntdll.dll");
}

static BOOL WINAPI token(HANDLE handle, TOKEN_INFORMATION_CLASS which, void *answer, DWORD size,
                         DWORD *needed)
{
    BOOL answered = real_token(handle, which, answer, size, needed);
    if (answered && which == TokenIntegrityLevel)
        *GetSidSubAuthority(((TOKEN_MANDATORY_LABEL *)answer)->Label.Sid, 0) =
            SECURITY_MANDATORY_MEDIUM_RID;
    return answered;
}

static DWORD WINAPI security(const wchar_t *path, SE_OBJECT_TYPE type, SECURITY_INFORMATION which,
                             PSID *owner, PSID *group, ACL **list, ACL **audit,
                             PSECURITY_DESCRIPTOR *descriptor)
{
    (void)type, (void)which, (void)group, (void)audit;
    const struct record *record;
    for (size_t i = 0; (record = fake_record(L"acl", i)); i++)
        if (_wcsicmp(record->fields[1], path) == 0 || wcscmp(record->fields[1], L"*") == 0)
            break;
    if (!record || !ConvertStringSecurityDescriptorToSecurityDescriptorW(
                       record->fields[2], SDDL_REVISION_1, descriptor, NULL))
        return ERROR_ACCESS_DENIED;
    BOOL present, defaulted;
    GetSecurityDescriptorOwner(*descriptor, owner, &defaulted);
    if (list)
        GetSecurityDescriptorDacl(*descriptor, &present, list, &defaulted);
    return ERROR_SUCCESS;
}

static void swap_import(HMODULE module, const char *name, any_function replacement)
{
    char *image = (char *)module;
    IMAGE_NT_HEADERS *headers = (void *)(image + ((IMAGE_DOS_HEADER *)image)->e_lfanew);
    IMAGE_IMPORT_DESCRIPTOR *dll =
        (void *)(image + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT]
                             .VirtualAddress);
    for (; dll->Name; dll++) {
        const uintptr_t *names = (void *)(image + dll->OriginalFirstThunk);
        any_function *slots = (void *)(image + dll->FirstThunk);
        for (size_t i = 0; names[i]; i++) {
            DWORD protection;
            if (!IMAGE_SNAP_BY_ORDINAL(names[i]) &&
                strcmp(image + names[i] + sizeof(WORD), name) == 0 &&
                VirtualProtect(&slots[i], sizeof *slots, PAGE_READWRITE, &protection))
                slots[i] = replacement;
        }
    }
}

HMODULE fake_system_install(HMODULE module)
{
    if (module && !getenv("FAKE_ELEVATED"))
        swap_import(module, "GetTokenInformation", (any_function)token);
    /* Without a script the calls go to Wine's stubs, which is a test too. */
    if (module && record_count) {
        swap_import(module, "GetProcAddress", (any_function)find);
        swap_import(module, "LoadLibraryExW", (any_function)load);
    }
    /* Wine makes up a file's access list from its Unix mode. */
    if (module && fake_count(L"acl"))
        swap_import(module, "GetNamedSecurityInfoW", (any_function)security);
    return module;
}

static void report_leaks(void)
{
    if (fake_open_count)
        fprintf(stderr, "%d adapters or interfaces were left open\n", fake_open_count);
}

__attribute__((constructor)) static void begin(void)
{
    /* A mock's crash in this process must end it, and not start Wine's debugger. */
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    HMODULE kernel = GetModuleHandleW(L"kernel32.dll");
    real_find = (__typeof__(real_find))(any_function)GetProcAddress(kernel, "GetProcAddress");
    real_load = (__typeof__(real_load))(any_function)GetProcAddress(kernel, "LoadLibraryExW");
    real_token = (__typeof__(real_token))(any_function)GetProcAddress(LoadLibraryW(L"advapi32.dll"),
                                                                      "GetTokenInformation");
    SetEnvironmentVariableW(L"APPDATA", _wgetenv(L"FAKE_HOME"));
    SetEnvironmentVariableW(L"LOCALAPPDATA", _wgetenv(L"FAKE_HOME"));
    if (_wgetenv(L"FAKE_PROFILE"))
        SetEnvironmentVariableW(L"USERPROFILE", _wgetenv(L"FAKE_PROFILE"));
    if (_wgetenv(L"FAKE_SYSTEM"))
        read_script(_wgetenv(L"FAKE_SYSTEM"));
    atexit(report_leaks);
    fake_process_begin();
    fake_system_install(GetModuleHandleW(NULL));
    fake_system_install(GetModuleHandleW(L"OpenCL.dll"));
}
