/* Implements os/files.h, and the helpers of posix.h that read files. */
#include "os/files.h"

#include "base/hash.h"
#include "os/posix/posix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void check_out_of_memory(struct arena *arena)
{
    if (errno == ENOMEM)
        arena_exhausted(arena);
}

static void close_descriptor(void *descriptor)
{
    close((int)(intptr_t)descriptor);
}

static uint64_t in_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct file_info os_file_info(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        check_out_of_memory(arena);
        return (struct file_info){.type = PATH_MISSING};
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct file_info info = {
        .type = S_ISREG(status.st_mode)   ? PATH_FILE
                : S_ISDIR(status.st_mode) ? PATH_FOLDER
                                          : PATH_OTHER,
        .identity = HASH_NUMBERS(HASH_START, status.st_dev, status.st_ino),
        .age_ms = (int64_t)(in_nanoseconds(now) - in_nanoseconds(status.st_mtim)) / 1000000,
    };
    info.version =
        HASH_NUMBERS(HASH_START, (uint64_t)status.st_size, in_nanoseconds(status.st_mtim));
    info.stamp = HASH_NUMBERS(info.identity, info.version, in_nanoseconds(status.st_ctim));
    return info;
}

static struct file_bytes failure(struct arena *arena)
{
    check_out_of_memory(arena);
    return (struct file_bytes){.error = text_copy(arena, strerror(errno))};
}

/* Reads until end of file, since files in /proc and /sys do not report their size. */
static struct file_bytes read_all(struct arena *arena, const char *path, size_t limit)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return failure(arena);
    struct deferred closing;
    arena_defer(arena, &closing, close_descriptor, (void *)(intptr_t)descriptor);
    struct buffer bytes = {0};
    char chunk[4096];
    ssize_t count;
    buffer_add(arena, &bytes, "", 0); /* an empty file gives "", not NULL */
    while ((count = read(descriptor, chunk, sizeof chunk)) != 0) {
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0 || bytes.size + (size_t)count > limit * 1024)
            break;
        buffer_add(arena, &bytes, chunk, (size_t)count);
    }
    struct file_bytes file = {bytes.bytes, bytes.size, NULL};
    if (count < 0)
        file = failure(arena);
    else if (count > 0)
        file = file_too_large(arena, limit);
    arena_run_deferred(arena, &closing);
    return file;
}

struct file_bytes os_read_file(struct arena *arena, const char *path, size_t limit)
{
    /* Check the type before opening, because merely opening a device can have side effects. */
    struct stat status;
    if (stat(path, &status) != 0)
        return failure(arena);
    if (!S_ISREG(status.st_mode))
        return (struct file_bytes){.error = "not a regular file"};
    return read_all(arena, path, limit);
}

char *read_kernel_file(struct arena *arena, const char *path)
{
    char *text = read_all(arena, path, KERNEL_FILE_KIB).bytes;
    return text ? text_trim(text) : text_copy(arena, "");
}

char task_state(struct arena *arena, const char *folder)
{
    /* The file's format is "ID (NAME) STATE ...". */
    const char *end_of_name =
        strrchr(read_kernel_file(arena, path_join(arena, folder, "stat")), ')');
    if (!end_of_name || !end_of_name[1])
        return 0;
    return end_of_name[2];
}

uint32_t number_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? (uint32_t)strtoul(found + strlen(label), NULL, 10) : 0;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

string_list names_in_folder(struct arena *arena, const char *folder)
{
    string_list names = {0};
    DIR *entries = opendir(folder);
    if (!entries) {
        check_out_of_memory(arena);
        return names;
    }
    struct deferred closing;
    arena_defer(arena, &closing, close_folder, entries);
    for (const struct dirent *entry; (entry = readdir(entries));)
        *LIST_ADD(arena, names) = text_copy(arena, entry->d_name);
    arena_run_deferred(arena, &closing);
    return names;
}

string_list os_list_folder(struct arena *arena, const char *folder, const char *suffix)
{
    return paths_in(arena, folder, names_in_folder(arena, folder), suffix);
}

const char *os_append_to_file(struct arena *arena, const char *path, const char *text)
{
    int descriptor =
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (descriptor < 0)
        return failure(arena).error;
    /* Check `ulimit -f` first, because a write past that limit kills the process with SIGXFSZ. */
    struct rlimit limit = {0};
    struct stat status = {0};
    getrlimit(RLIMIT_FSIZE, &limit);
    fstat(descriptor, &status);
    errno = EFBIG;
    bool written =
        (rlim_t)status.st_size < limit.rlim_cur && write(descriptor, text, strlen(text)) >= 0;
    int error = errno;
    close(descriptor);
    return written ? NULL : text_copy(arena, strerror(error));
}

const char *os_absolute_path(struct arena *arena, const char *path)
{
    const char *current = *path == '/' ? NULL : os_real_path(arena, ".");
    return current ? path_join(arena, current, path + (strncmp(path, "./", 2) == 0 ? 2 : 0)) : path;
}

const char *os_real_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return text_copy(arena, real);
    check_out_of_memory(arena);
    return NULL;
}

bool os_owner_is_trusted(struct arena *arena, const char *path, const char *code)
{
    (void)arena;
    struct stat file, other;
    return stat(path, &file) == 0 && stat(code, &other) == 0 &&
           (file.st_uid == other.st_uid || file.st_uid == geteuid() || file.st_uid == 0);
}
