#include "os/windows/win32.h"

#include "base/pattern.h"

#include <wchar.h>
#include <winternl.h>

wchar_t *to_wide(struct arena *arena, const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = arena_alloc(arena, (size_t)length + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *from_wide(struct arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = arena_alloc(arena, (size_t)size + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

string_list from_wide_list(struct arena *arena, const wchar_t *texts)
{
    string_list list = {0};
    for (; *texts; texts += wcslen(texts) + 1)
        *LIST_ADD(arena, list) = from_wide(arena, texts);
    return list;
}

wchar_t *wide_path(struct arena *arena, const char *path)
{
    /* A folder's path must leave room for an 8.3 file name. */
    enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };
    wchar_t *given = to_wide(arena, path);
    DWORD size = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = arena_alloc(arena, size + 1, sizeof *full);
    if (!size || GetFullPathNameW(given, size, full, NULL) >= size)
        return given;
    if (wcslen(full) <= LONGEST_PLAIN_PATH || wcsncmp(full, L"\\\\?\\", 4) == 0)
        return full;
    bool on_network = full[0] == '\\';
    return to_wide(arena, text_format(arena, "\\\\?\\%s%s", on_network ? "UNC" : "",
                                      from_wide(arena, full + on_network)));
}

char *plain_path(struct arena *arena, const wchar_t *path)
{
    char *text = from_wide(arena, path);
    if (nocase_starts_with(text, "\\\\?\\UNC\\"))
        return text_format(arena, "\\%s", text + strlen("\\\\?\\UNC"));
    return nocase_starts_with(text, "\\\\?\\") && text[4] && text[5] == ':' ? text + 4 : text;
}

const char *module_path(struct arena *arena, HMODULE module)
{
    wchar_t *path = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *path);
    return GetModuleFileNameW(module, path, MAX_WIDE_LENGTH) ? plain_path(arena, path) : NULL;
}

const char *error_text(struct arena *arena, DWORD error)
{
    wchar_t message[512] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, error, 0, message, COUNT_OF(message), NULL);
    return text_format(arena, "%s (error %lu)", text_trim(from_wide(arena, message)), error);
}

bool write_text(struct arena *arena, DWORD standard_handle, const char *text)
{
    HANDLE handle = GetStdHandle(standard_handle);
    DWORD mode, written;
    if (!GetConsoleMode(handle, &mode))
        return WriteFile(handle, text, (DWORD)strlen(text), &written, NULL);
    const wchar_t *wide = to_wide(arena, text);
    return WriteConsoleW(handle, wide, (DWORD)wcslen(wide), &written, NULL);
}

void *token_information(struct arena *arena, TOKEN_INFORMATION_CLASS which)
{
    /* Each answer that clshim asks for is at most a few pointers and one SID. */
    DWORD size = 4 * sizeof(void *) + SECURITY_MAX_SID_SIZE;
    void *answer = arena_alloc(arena, size, 1);
    return GetTokenInformation(GetCurrentProcessToken(), which, answer, size, &size) ? answer
                                                                                     : NULL;
}

/* The DLL is never unloaded, since drivers that stay loaded need it too. */
any_function system_function(const wchar_t *dll, const char *name)
{
    HMODULE module = LoadLibraryExW(dll, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return module ? (any_function)GetProcAddress(module, name) : NULL;
}

bool query_system(ULONG which, void *answer, ULONG *size)
{
    FIND_IN_SYSTEM(L"ntdll.dll", NtQuerySystemInformation, query);
    return query && query(which, answer, *size, size) == 0;
}

OSVERSIONINFOW windows_version(void)
{
    typedef LONG(WINAPI * version_function)(OSVERSIONINFOW *);
    version_function get_version = (version_function)system_function(L"ntdll.dll", "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (get_version)
        get_version(&version);
    return version;
}
