/* The files that the cache writes. */
#pragma once

#include "base/text.h"

/* Where the user's cache may go, best first. */
string_list os_cache_folders(struct arena *arena);
/* Makes the folder and its parents; true if it is then the user's own, and writable. */
bool os_make_own_folder(struct arena *arena, const char *path);
bool os_is_own_file(struct arena *arena, const char *path);

/* False if the file is there already. If it cannot be written whole, none is left. */
bool os_create_file(struct arena *arena, const char *path, const void *bytes, size_t size);
bool os_rename(struct arena *arena, const char *from, const char *to);
/* A file, or an empty folder. */
void os_remove(struct arena *arena, const char *path);
