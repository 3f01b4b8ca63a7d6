#include "os/store.h"

#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

const char *os_cache_folder(struct arena *arena)
{
    return xdg_path(arena, "XDG_CACHE_HOME", ".cache", "clshim");
}

bool os_is_own_file(struct arena *arena, const char *path)
{
    (void)arena;
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & S_IWOTH);
}

/* Under sudo, HOME may be another user's, and a folder of root's there would lock that user out. */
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

static int create(const char *path, int flags)
{
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | flags,
                S_IRUSR | S_IWUSR);
}

void os_replace_file(struct arena *arena, const char *path, const char *scratch, const void *bytes,
                     size_t size)
{
    (void)arena;
    /* To write past `ulimit -f` is to be killed by a signal. */
    struct rlimit limit;
    int descriptor = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= size
                         ? create(scratch, O_TRUNC)
                         : -1;
    if (descriptor < 0)
        return;
    bool written = write(descriptor, bytes, size) == (ssize_t)size;
    if (close(descriptor) != 0 || !written || rename(scratch, path) != 0)
        unlink(scratch);
}

void os_remove_file(struct arena *arena, const char *path)
{
    (void)arena;
    unlink(path);
}

struct os_marker {
    const char *path;
    int descriptor;
};

struct os_marker *os_marker_hold(struct arena *arena, const char *path)
{
    struct os_marker *marker = arena_alloc(arena, 1, sizeof *marker);
    *marker = (struct os_marker){path, create(path, 0)};
    if (marker->descriptor < 0)
        return NULL;
    /* Where the file system has no locks, the marker merely looks abandoned. */
    if (flock(marker->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return marker;
    close(marker->descriptor);
    return NULL;
}

void os_marker_release(struct os_marker *marker)
{
    if (!marker)
        return;
    unlink(marker->path);
    close(marker->descriptor);
}

enum marker_state os_marker_state(struct arena *arena, const char *path)
{
    (void)arena;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return MARKER_ABSENT;
    bool held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    if (held)
        return MARKER_HELD;
    /* Its holder may have let go since we opened it. */
    return access(path, F_OK) == 0 ? MARKER_ABANDONED : MARKER_ABSENT;
}
