#include "os/store.h"

#include "os/files.h"
#include "os/process.h"
#include "os/windows/win32.h"

#include <aclapi.h>

const char *os_cache_folder(struct arena *arena)
{
    const char *folder = os_variable(arena, "LOCALAPPDATA");
    return folder ? path_join(arena, folder, "clshim") : NULL;
}

bool os_is_own_file(struct arena *arena, const char *path)
{
    const TOKEN_USER *user = token_information(arena, TokenUser);
    const TOKEN_OWNER *maker = token_information(arena, TokenOwner);
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR descriptor;
    if (!user || !maker ||
        GetNamedSecurityInfoW(wide_path(arena, path), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION,
                              &owner, NULL, NULL, NULL, &descriptor) != ERROR_SUCCESS)
        return false;
    bool own = owner && (EqualSid(owner, user->User.Sid) || EqualSid(owner, maker->Owner));
    LocalFree(descriptor);
    return own;
}

bool os_make_own_folder(struct arena *arena, const char *path)
{
    /* LOCALAPPDATA itself is always there. */
    const wchar_t *wide = wide_path(arena, path);
    CreateDirectoryW(wide, NULL);
    HANDLE folder =
        CreateFileW(wide, FILE_ADD_FILE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (folder == INVALID_HANDLE_VALUE)
        return false;
    CloseHandle(folder);
    return os_file_info(arena, path).type == PATH_FOLDER && os_is_own_file(arena, path);
}

void os_replace_file(struct arena *arena, const char *path, const char *scratch, const void *bytes,
                     size_t size)
{
    const wchar_t *from = wide_path(arena, scratch), *to = wide_path(arena, path);
    HANDLE file = CreateFileW(from, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    DWORD count;
    bool written = WriteFile(file, bytes, (DWORD)size, &count, NULL) && count == size;
    if (!CloseHandle(file) || !written || !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING))
        DeleteFileW(from);
}

void os_remove_file(struct arena *arena, const char *path)
{
    DeleteFileW(wide_path(arena, path));
}

/* To hold a marker is to have it open for writing, and to let nobody else. */
struct os_marker {
    const wchar_t *path;
    HANDLE file;
};

struct os_marker *os_marker_hold(struct arena *arena, const char *path)
{
    struct os_marker *marker = arena_alloc(arena, 1, sizeof *marker);
    marker->path = wide_path(arena, path);
    marker->file = CreateFileW(marker->path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                               NULL, OPEN_ALWAYS, 0, NULL);
    return marker->file == INVALID_HANDLE_VALUE ? NULL : marker;
}

void os_marker_release(struct os_marker *marker)
{
    if (!marker)
        return;
    DeleteFileW(marker->path);
    CloseHandle(marker->file);
}

enum marker_state os_marker_state(struct arena *arena, const char *path)
{
    HANDLE file = CreateFileW(wide_path(arena, path), GENERIC_READ,
                              FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ? MARKER_HELD : MARKER_ABSENT;
    CloseHandle(file);
    return MARKER_ABANDONED;
}
