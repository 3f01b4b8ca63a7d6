/* The parts of files.h that are the same on every system. */
#include "os/files.h"

#include "base/pattern.h"

#include <stdlib.h>
#include <string.h>

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (!*text_file_name(folder))
        return text_format(arena, "%s%s", folder, name);
    return text_format(arena, "%s%c%s", folder, PATH_SEPARATOR, name);
}

const char *path_beside(struct arena *arena, const char *path, const char *name)
{
    return text_format(arena, "%.*s%s", (int)(text_file_name(path) - path), path, name);
}

struct file_bytes file_too_large(struct arena *arena, size_t limit)
{
    bool in_mebibytes = limit % 1024 == 0;
    return (struct file_bytes){.error = text_format(arena, "larger than %zu %s",
                                                    in_mebibytes ? limit / 1024 : limit,
                                                    in_mebibytes ? "MiB" : "KiB")};
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

string_list paths_in(struct arena *arena, const char *folder, string_list names, const char *suffix)
{
    string_list paths = {0};
    FOR_EACH (name, names)
        if (strcmp(*name, ".") != 0 && strcmp(*name, "..") != 0 && nocase_ends_with(*name, suffix))
            *LIST_ADD(arena, paths) = path_join(arena, folder, *name);
    LIST_SORT(paths, by_bytes);
    return paths;
}
