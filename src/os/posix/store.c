/* Implements os/store.h. */
#include "os/store.h"

#include "os/files.h"
#include "os/posix/posix.h"
#include "os/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

string_list os_cache_folders(struct arena *arena)
{
    /* These are fallbacks for a process whose home is missing or read-only. systemd sets the first
     * two, which may hold lists. */
    static const char *const others[] = {"CACHE_DIRECTORY", "RUNTIME_DIRECTORY", "XDG_RUNTIME_DIR"};
    string_list folders = {0};
    const char *usual = xdg_path(arena, "XDG_CACHE_HOME", ".cache", "clshim");
    if (usual)
        *LIST_ADD(arena, folders) = usual;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        string_list listed = text_split(arena, os_variable(arena, others[i]), ":");
        if (listed.count && *listed.items[0] == '/')
            *LIST_ADD(arena, folders) = path_join(arena, listed.items[0], "clshim");
    }
    return folders;
}

bool os_is_own_file(struct arena *arena, const char *path)
{
    (void)arena;
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & S_IWOTH);
}

/* Whether the folder belongs to this user or to root. Under sudo, HOME may be another user's, who
 * could not use a folder that root created there. */
static bool may_create_in(const char *folder)
{
    struct stat status;
    return stat(folder, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

bool os_make_own_folder(struct arena *arena, const char *path)
{
    if (access(path, F_OK) != 0) {
        char *prefix = text_format(arena, "%s/", path);
        bool may_create = true;
        for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
            *slash = '\0';
            if (may_create)
                mkdir(prefix, S_IRWXU);
            may_create = may_create_in(prefix);
            *slash = '/';
        }
    }
    return os_is_own_file(arena, path) && access(path, W_OK | X_OK) == 0;
}

bool os_create_file(struct arena *arena, const char *path, const void *bytes, size_t size)
{
    /* Check `ulimit -f` first, because a write past that limit kills the process with SIGXFSZ. */
    struct rlimit limit;
    int descriptor = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= size
                         ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)
                         : -1;
    if (descriptor < 0)
        return false;
    bool written = !size || write(descriptor, bytes, size) == (ssize_t)size;
    written &= close(descriptor) == 0;
    if (!written)
        os_remove(arena, path);
    return written;
}

bool os_rename(struct arena *arena, const char *from, const char *to)
{
    (void)arena;
    return rename(from, to) == 0;
}

void os_remove(struct arena *arena, const char *path)
{
    (void)arena;
    remove(path);
}
