/* The new text goes into a temporary file that is renamed over the old one, so that no reader sees
 * half of it, even after a crash. Where a new file could not keep the old one's links or owner, the
 * file is written in place. */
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

/* The kernel's limit on the size of a list of extended attributes, and of one attribute's value. */
enum { MAX_ATTRIBUTE_BYTES = 64 << 10 };

struct file_update {
    const char *path; /* This path has no symbolic link in it. */
    int descriptor;   /* This descriptor holds the lock. */
    struct stat status;
    bool is_placeholder; /* This process created the file, and has not saved anything in it yet. */
};

/* Under sudo, HOME may belong to another user, who could not later change a file that root owns. */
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

static bool open_locked(struct arena *arena, struct file_update *update, const char *path)
{
    for (;;) {
        bool missing = access(path, F_OK) != 0;
        if (missing && !make_directories(arena, path))
            return false;
        update->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
        if (update->descriptor < 0 || flock(update->descriptor, LOCK_EX) != 0 ||
            fstat(update->descriptor, &update->status) != 0)
            return false;
        update->is_placeholder = missing && update->status.st_size == 0;
        update->path = os_real_path(arena, path);
        /* While this process waited for the lock, another may have renamed a new file over this
         * one. */
        struct stat named;
        if (update->path && stat(update->path, &named) == 0 &&
            named.st_dev == update->status.st_dev && named.st_ino == update->status.st_ino)
            return true;
        if (!update->path && errno != ENOENT)
            return false;
        close(update->descriptor);
    }
}

struct file_update *file_update_begin(struct arena *arena, const char *path, bool shared,
                                      const char **error)
{
    if (shared)
        umask(S_IWGRP | S_IWOTH);
    struct file_update *update = arena_alloc(arena, 1, sizeof *update);
    if (!open_locked(arena, update, path)) {
        *error = strerror(errno);
        return NULL;
    }
    if (update->is_placeholder && give_to_directory_owner(arena, update->path))
        fstat(update->descriptor, &update->status);
    return update;
}

/* Writes the text at the start of the file, and then truncates the file to `size` bytes. */
static bool write_contents(int descriptor, struct buffer text, size_t size)
{
    for (size_t done = 0; done < text.size;) {
        ssize_t count = pwrite(descriptor, text.bytes + done, text.size - done, (off_t)done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return ftruncate(descriptor, (off_t)size) == 0 && fsync(descriptor) == 0;
}

/* Copies the extended attributes, which include access control lists and SELinux labels. */
static bool copy_attributes(int from, int to)
{
    static char names[MAX_ATTRIBUTE_BYTES], value[MAX_ATTRIBUTE_BYTES];
    /* The new file may have inherited this list from its directory. */
    fremovexattr(to, "system.posix_acl_access");
    ssize_t length = flistxattr(from, names, sizeof names);
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        ssize_t size = fgetxattr(from, names + at, value, sizeof value);
        if (size < 0 || fsetxattr(to, names + at, value, (size_t)size, 0) != 0)
            return false;
    }
    return true;
}

/* Returns an errno, or 0. */
static int save_by_renaming(const struct file_update *update, char *temporary_path,
                            struct buffer text)
{
    const struct stat *status = &update->status;
    int copy = mkostemp(temporary_path, O_CLOEXEC);
    if (copy < 0)
        return errno;
    bool saved = write_contents(copy, text, text.size) &&
                 fchown(copy, status->st_uid, status->st_gid) == 0 &&
                 copy_attributes(update->descriptor, copy) &&
                 fchmod(copy, status->st_mode & 07777) == 0 &&
                 rename(temporary_path, update->path) == 0;
    int error = saved ? 0 : errno;
    if (!saved)
        unlink(temporary_path);
    close(copy);
    return error;
}

/* Returns an errno, or 0. After an error, it writes the old contents back. */
static int save_in_place(int descriptor, struct buffer before, struct buffer padded, size_t size)
{
    if (write_contents(descriptor, padded, size))
        return 0;
    int error = errno;
    write_contents(descriptor, before, before.size);
    return error;
}

static bool is_storage_error(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO;
}

const char *file_update_save(struct arena *arena, struct file_update *update, struct buffer before,
                             struct buffer after)
{
    char *temporary_path = text_format(arena, "%s.XXXXXX", update->path);
    struct buffer padded = padded_to(arena, after, before.size);
    sigset_t all, old_mask;
    sigfillset(&all);
    signal(SIGXFSZ, SIG_IGN);
    sigprocmask(SIG_BLOCK, &all, &old_mask);
    /* Renaming is not possible for a file that has hard links, belongs to another user, is mounted
     * into a container or is in a read-only directory. Such a file is written in place. */
    int error =
        update->status.st_nlink > 1 ? EMLINK : save_by_renaming(update, temporary_path, after);
    if (error && !is_storage_error(error))
        error = save_in_place(update->descriptor, before, padded, after.size);
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    if (!error)
        update->is_placeholder = false;
    return error ? strerror(error) : NULL;
}

void file_update_end(struct file_update *update)
{
    if (update->is_placeholder)
        unlink(update->path);
    close(update->descriptor);
}
