/* A copy is renamed over the file, so that no reader and no crash meets half of it. Where a copy
 * could not be the same file to its users, the file is written in place. */
#include "system/file_update.h"

#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The kernel's limit, for a list of extended attributes and for one's value. */
enum { MAX_ATTRIBUTE_BYTES = 64 << 10 };

struct rewrite {
    const char *path; /* with no link in it */
    int descriptor;   /* holds the lock */
    struct stat status;
    bool is_placeholder; /* made here, and nothing is saved in it yet */
};

/* Under sudo, HOME may be another user's, who could not change what root had made there. */
static bool give_to_directory_owner(struct arena *arena, const char *path)
{
    struct stat directory;
    return geteuid() != 0 || stat(path_beside(arena, path, "."), &directory) != 0 ||
           directory.st_uid == 0 || lchown(path, directory.st_uid, directory.st_gid) == 0;
}

static bool make_directories(struct arena *arena, const char *file)
{
    char *path = text_copy(arena, file);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            give_to_directory_owner(arena, path);
        else if (errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static bool open_locked(struct arena *arena, struct rewrite *rewrite, const char *path)
{
    for (;;) {
        bool missing = access(path, F_OK) != 0;
        if (missing && !make_directories(arena, path))
            return false;
        rewrite->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
        if (rewrite->descriptor < 0 || flock(rewrite->descriptor, LOCK_EX) != 0 ||
            fstat(rewrite->descriptor, &rewrite->status) != 0)
            return false;
        rewrite->is_placeholder = missing && rewrite->status.st_size == 0;
        rewrite->path = os_real_path(arena, path);
        /* The writer that we waited for may have put another file in this one's place. */
        struct stat named;
        if (rewrite->path && stat(rewrite->path, &named) == 0 &&
            named.st_dev == rewrite->status.st_dev && named.st_ino == rewrite->status.st_ino)
            return true;
        if (!rewrite->path && errno != ENOENT)
            return false;
        close(rewrite->descriptor);
    }
}

struct rewrite *rewrite_begin(struct arena *arena, const char *path, bool shared,
                              const char **error)
{
    if (shared)
        umask(S_IWGRP | S_IWOTH);
    struct rewrite *rewrite = arena_alloc(arena, 1, sizeof *rewrite);
    if (!open_locked(arena, rewrite, path)) {
        *error = strerror(errno);
        return NULL;
    }
    if (rewrite->is_placeholder && give_to_directory_owner(arena, rewrite->path))
        fstat(rewrite->descriptor, &rewrite->status);
    return rewrite;
}

/* Leaves the first size bytes of text as the whole file. */
static bool put(int descriptor, struct buffer text, size_t size)
{
    for (size_t done = 0; done < text.size;) {
        ssize_t count = pwrite(descriptor, text.bytes + done, text.size - done, (off_t)done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return ftruncate(descriptor, (off_t)size) == 0 && fsync(descriptor) == 0;
}

/* Access control lists and SELinux labels are among these. */
static bool copy_attributes(int from, int to)
{
    static char names[MAX_ATTRIBUTE_BYTES], value[MAX_ATTRIBUTE_BYTES];
    fremovexattr(to, "system.posix_acl_access"); /* inherited from the directory */
    ssize_t length = flistxattr(from, names, sizeof names);
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        ssize_t size = fgetxattr(from, names + at, value, sizeof value);
        if (size < 0 || fsetxattr(to, names + at, value, (size_t)size, 0) != 0)
            return false;
    }
    return true;
}

/* These two give an errno, or 0. */
static int save_by_renaming(const struct rewrite *rewrite, char *scratch, struct buffer text)
{
    const struct stat *status = &rewrite->status;
    int copy = mkostemp(scratch, O_CLOEXEC);
    if (copy < 0)
        return errno;
    bool saved = put(copy, text, text.size) && fchown(copy, status->st_uid, status->st_gid) == 0 &&
                 copy_attributes(rewrite->descriptor, copy) &&
                 fchmod(copy, status->st_mode & 07777) == 0 && rename(scratch, rewrite->path) == 0;
    int error = saved ? 0 : errno;
    if (!saved)
        unlink(scratch);
    close(copy);
    return error;
}

static int save_in_place(int descriptor, struct buffer before, struct buffer padded, size_t size)
{
    if (put(descriptor, padded, size))
        return 0;
    int error = errno;
    put(descriptor, before, before.size);
    return error;
}

static bool is_storage_fault(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;
}

const char *rewrite_save(struct arena *arena, struct rewrite *rewrite, struct buffer before,
                         struct buffer after)
{
    char *scratch = text_format(arena, "%s.XXXXXX", rewrite->path);
    struct buffer padded = padded_to(arena, after, before.size);
    sigset_t all, usual;
    sigfillset(&all);
    signal(SIGXFSZ, SIG_IGN);
    sigprocmask(SIG_BLOCK, &all, &usual);
    /* In place for a file with hard links, one that is another user's, one that is mounted into a
     * container, and one in a directory that we may not write. */
    int error = rewrite->status.st_nlink > 1 ? EMLINK : save_by_renaming(rewrite, scratch, after);
    if (error && !is_storage_fault(error))
        error = save_in_place(rewrite->descriptor, before, padded, after.size);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (!error)
        rewrite->is_placeholder = false;
    return error ? strerror(error) : NULL;
}

void rewrite_end(struct rewrite *rewrite)
{
    if (rewrite->is_placeholder)
        unlink(rewrite->path);
    close(rewrite->descriptor);
}
