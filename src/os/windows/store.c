/* Implements os/store.h. */
#include "os/store.h"

#include "os/files.h"
#include "os/process.h"
#include "os/windows/win32.h"

string_list os_cache_folders(struct arena *arena)
{
    string_list folders = {0};
    const char *folder = os_variable(arena, "LOCALAPPDATA");
    if (folder)
        *LIST_ADD(arena, folders) = path_join(arena, folder, "clshim");
    return folders;
}

bool os_make_own_folder(struct arena *arena, const char *path)
{
    /* No parent needs creating, since LOCALAPPDATA always exists. */
    CreateDirectoryW(wide_path(arena, path), NULL);
    HANDLE folder = open_file(arena, path, FILE_ADD_FILE, OPEN_EXISTING);
    /* A sharing violation is fine: another program may be creating the folder at this moment. */
    if (folder != INVALID_HANDLE_VALUE)
        CloseHandle(folder);
    else if (GetLastError() != ERROR_SHARING_VIOLATION)
        return false;
    return os_file_info(arena, path).type == PATH_FOLDER && os_is_own_file(arena, path);
}

bool os_create_file(struct arena *arena, const char *path, const void *bytes, size_t size)
{
    HANDLE file = open_file(arena, path, GENERIC_WRITE, CREATE_NEW);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD count;
    bool written = WriteFile(file, bytes, (DWORD)size, &count, NULL) && count == size;
    written &= CloseHandle(file) != 0;
    if (!written)
        os_remove(arena, path);
    return written;
}

bool os_rename(struct arena *arena, const char *from, const char *to)
{
    return MoveFileExW(wide_path(arena, from), wide_path(arena, to), MOVEFILE_REPLACE_EXISTING);
}

void os_remove(struct arena *arena, const char *path)
{
    const wchar_t *wide = wide_path(arena, path);
    if (!DeleteFileW(wide))
        RemoveDirectoryW(wide);
}
