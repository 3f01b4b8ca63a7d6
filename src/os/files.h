/* Reading files and folders, and working with paths. */
#pragma once

#include "base/text.h"

#ifdef _WIN32
#define PATH_SEPARATOR '\\'
#else
#define PATH_SEPARATOR '/'
#endif

enum path_type { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_OTHER };

struct file_info {
    enum path_type type;
    uint64_t identity; /* a hash that is the same for all names of the file */
    uint64_t version;  /* a hash of its size and modification time; stable across reboots */
    uint64_t stamp;    /* a hash of both, which changes when the file is written or replaced */
    int64_t age_ms;    /* the time since it was last written */
};

struct file_bytes {
    char *bytes; /* followed by a NUL; NULL on failure */
    size_t size;
    const char *error;
};

struct file_info os_file_info(struct arena *arena, const char *path);
/* Reads a whole file of at most `limit` KiB. It refuses all but regular files, so it never blocks
 * on a pipe. */
struct file_bytes os_read_file(struct arena *arena, const char *path, size_t limit);
/* Returns the sorted paths of the entries that end in suffix. A missing folder has no entries. */
string_list os_list_folder(struct arena *arena, const char *folder, const char *suffix);
/* Appends the text in one write, so that lines from several processes do not mix. Returns an error
 * message, or NULL on success. */
const char *os_append_to_file(struct arena *arena, const char *path, const char *text);
/* Resolves the path against the current folder. The file need not exist. */
const char *os_absolute_path(struct arena *arena, const char *path);
/* Returns the absolute path with all links resolved, or NULL if the file does not exist. */
const char *os_real_path(struct arena *arena, const char *path);
/* Whether the file exists and its owner could run code in this process anyway. That holds for this
 * user, for root, and for the owner of `code`, which is a file that the process runs. The check is
 * needed because anyone can leave a file beside a program in /tmp. */
bool os_owner_is_trusted(struct arena *arena, const char *path, const char *code);

/* The functions below are the same on every system, and are in paths.c. */
const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_beside(struct arena *arena, const char *path, const char *name);
/* Filters, joins and sorts a folder's names. This is the portable part of os_list_folder. */
string_list paths_in(struct arena *arena, const char *folder, string_list names,
                     const char *suffix);
struct file_bytes file_too_large(struct arena *arena, size_t limit);
