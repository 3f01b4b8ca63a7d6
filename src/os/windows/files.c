/* Implements os/files.h. */
#include "os/files.h"

#include "base/hash.h"
#include "os/windows/win32.h"

HANDLE open_file(struct arena *arena, const char *path, DWORD access, DWORD disposition)
{
    return CreateFileW(wide_path(arena, path), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static int64_t in_milliseconds(FILETIME time)
{
    return (int64_t)(((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10000);
}

static enum path_type type_of(HANDLE file, BY_HANDLE_FILE_INFORMATION *status)
{
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, status))
        return PATH_OTHER;
    return status->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

struct file_info os_file_info(struct arena *arena, const char *path)
{
    HANDLE file = open_file(arena, path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return (struct file_info){.type = PATH_MISSING};
    BY_HANDLE_FILE_INFORMATION status = {0};
    struct file_info info = {.type = type_of(file, &status)};
    CloseHandle(file);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    info.identity = HASH_NUMBERS(HASH_START, status.dwVolumeSerialNumber, status.nFileIndexHigh,
                                 status.nFileIndexLow);
    info.version =
        HASH_NUMBERS(HASH_START, status.nFileSizeHigh, status.nFileSizeLow,
                     status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime);
    info.stamp = HASH_NUMBERS(info.identity, info.version);
    info.age_ms = in_milliseconds(now) - in_milliseconds(status.ftLastWriteTime);
    return info;
}

static struct file_bytes read_all(struct arena *arena, HANDLE file, size_t limit)
{
    BY_HANDLE_FILE_INFORMATION status;
    if (type_of(file, &status) != PATH_FILE)
        return (struct file_bytes){.error = "not a regular file"};
    if (status.nFileSizeHigh || status.nFileSizeLow > limit * 1024)
        return file_too_large(arena, limit);
    char *bytes = arena_alloc(arena, status.nFileSizeLow + 1, 1);
    DWORD size;
    if (!ReadFile(file, bytes, status.nFileSizeLow, &size, NULL))
        return (struct file_bytes){.error = error_text(arena, GetLastError())};
    return (struct file_bytes){.bytes = bytes, .size = size};
}

static void close_handle(void *handle)
{
    CloseHandle(handle);
}

struct file_bytes os_read_file(struct arena *arena, const char *path, size_t limit)
{
    HANDLE file = open_file(arena, path, GENERIC_READ, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return (struct file_bytes){.error = error_text(arena, GetLastError())};
    struct deferred closing;
    arena_defer(arena, &closing, close_handle, file);
    struct file_bytes content = read_all(arena, file, limit);
    arena_run_deferred(arena, &closing);
    return content;
}

static void close_search(void *search)
{
    FindClose(search);
}

string_list os_list_folder(struct arena *arena, const char *folder, const char *suffix)
{
    string_list names = {0};
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_path(arena, path_join(arena, folder, "*")), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return names;
    struct deferred closing;
    arena_defer(arena, &closing, close_search, search);
    do
        *LIST_ADD(arena, names) = from_wide(arena, entry.cFileName);
    while (FindNextFileW(search, &entry));
    arena_run_deferred(arena, &closing);
    return paths_in(arena, folder, names, suffix);
}

const char *os_append_to_file(struct arena *arena, const char *path, const char *text)
{
    HANDLE file = open_file(arena, path, FILE_APPEND_DATA, OPEN_ALWAYS);
    if (file == INVALID_HANDLE_VALUE)
        return error_text(arena, GetLastError());
    DWORD error =
        WriteFile(file, text, (DWORD)strlen(text), &(DWORD){0}, NULL) ? 0 : GetLastError();
    CloseHandle(file);
    return error ? error_text(arena, error) : NULL;
}

const char *os_absolute_path(struct arena *arena, const char *path)
{
    return plain_path(arena, wide_path(arena, path));
}

const char *os_real_path(struct arena *arena, const char *path)
{
    wchar_t *real = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *real);
    HANDLE file = open_file(arena, path, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    GetFinalPathNameByHandleW(file, real, MAX_WIDE_LENGTH, 0);
    CloseHandle(file);
    /* Some RAM disks and shared folders cannot report the final path. */
    return plain_path(arena, *real ? real : wide_path(arena, path));
}
