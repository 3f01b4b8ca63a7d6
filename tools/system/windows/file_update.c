/* In place, which keeps the file's owner, access list and links. ReplaceFile would part it from
 * its hard links, and leave a moment in which a program finds no file. */
#include "system/file_update.h"

#include "os/process.h"
#include "os/windows/win32.h"

#include <string.h>

struct rewrite {
    HANDLE file; /* open for writing, which no other process then may */
};

static void make_folders(struct arena *arena, const char *file)
{
    char *path = text_copy(arena, file);
    for (char *slash = strpbrk(path + 1, "/\\"); slash; slash = strpbrk(slash + 1, "/\\")) {
        *slash = '\0';
        CreateDirectoryW(wide_path(arena, path), NULL);
        *slash = '\\';
    }
}

struct rewrite *rewrite_begin(struct arena *arena, const char *path, bool shared,
                              const char **error)
{
    (void)shared; /* a new file takes its folder's access list */
    enum { PATIENCE_MS = 10000, PAUSE_MS = 10 };
    make_folders(arena, path);
    const wchar_t *wide = wide_path(arena, path);
    struct rewrite *rewrite = arena_alloc(arena, 1, sizeof *rewrite);
    for (uint64_t start = os_now_ms();; os_sleep_ms(PAUSE_MS)) {
        rewrite->file =
            CreateFileW(wide, GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_ALWAYS, 0, NULL);
        if (rewrite->file != INVALID_HANDLE_VALUE)
            return rewrite;
        DWORD code = GetLastError();
        if (code != ERROR_SHARING_VIOLATION || os_now_ms() - start > PATIENCE_MS) {
            *error = error_text(arena, code);
            return NULL;
        }
    }
}

static bool seek(HANDLE file, size_t offset)
{
    return SetFilePointer(file, (LONG)offset, NULL, FILE_BEGIN) != INVALID_SET_FILE_POINTER;
}

/* Leaves the first size bytes of text as the whole file. */
static bool put(HANDLE file, struct buffer text, size_t size)
{
    if (!seek(file, 0))
        return false;
    for (DWORD done = 0, count; done < text.size; done += count)
        if (!WriteFile(file, text.bytes + done, (DWORD)text.size - done, &count, NULL))
            return false;
    return seek(file, size) && SetEndOfFile(file) && FlushFileBuffers(file);
}

const char *rewrite_save(struct arena *arena, struct rewrite *rewrite, struct buffer before,
                         struct buffer after)
{
    if (put(rewrite->file, padded_to(arena, after, before.size), after.size))
        return NULL;
    DWORD code = GetLastError();
    put(rewrite->file, before, before.size);
    return error_text(arena, code);
}

void rewrite_end(struct rewrite *rewrite)
{
    CloseHandle(rewrite->file);
}
