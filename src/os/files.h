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
    uint64_t identity; /* the same under any of the file's names */
    uint64_t version;  /* of its size and the time of its last write, which outlast a reboot */
    uint64_t stamp;    /* of both: changes when the file is written or replaced */
    int64_t age_ms;    /* since it was written */
};

struct file_bytes {
    char *bytes; /* followed by a NUL; NULL on failure */
    size_t size;
    const char *error;
};

struct file_info os_file_info(struct arena *arena, const char *path);
/* Reads only a regular file, so it never waits on a pipe. limit is in KiB. */
struct file_bytes os_read_file(struct arena *arena, const char *path, size_t limit);
/* The sorted paths of the folder's entries that end in suffix. A missing folder has none. */
string_list os_list_folder(struct arena *arena, const char *folder, const char *suffix);
/* In one write, so that lines of several processes do not mix. Gives an error, or NULL. */
const char *os_append_to_file(struct arena *arena, const char *path, const char *text);
/* From the current folder; the file need not exist. */
const char *os_absolute_path(struct arena *arena, const char *path);
/* Absolute, with no link in it; NULL if there is no such file. */
const char *os_real_path(struct arena *arena, const char *path);
/* Whether the file is there, and its owner could run code in this process anyway: this user, root,
 * or the owner of `code`, a file that the process runs. Beside one in /tmp, anyone can leave a
 * file. */
bool os_owner_is_trusted(struct arena *arena, const char *path, const char *code);

/* The same on every system, in paths.c. */
const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_beside(struct arena *arena, const char *path, const char *name);
/* The part of os_list_folder that follows reading the names. */
string_list paths_in(struct arena *arena, const char *folder, string_list names,
                     const char *suffix);
struct file_bytes file_too_large(struct arena *arena, size_t limit);
