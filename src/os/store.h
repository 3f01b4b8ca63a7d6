/* The file operations that the probe cache needs. */
#pragma once

#include "base/text.h"

/* Returns the possible locations of the user's cache, best first. */
string_list os_cache_folders(struct arena *arena);
/* Creates the folder and its parents. Returns true if it is then writable and owned by the user. */
bool os_make_own_folder(struct arena *arena, const char *path);
bool os_is_own_file(struct arena *arena, const char *path);

/* Creates a new file, and returns false if it exists already. A partly written file is removed. */
bool os_create_file(struct arena *arena, const char *path, const void *bytes, size_t size);
bool os_rename(struct arena *arena, const char *from, const char *to);
/* Removes a file or an empty folder. */
void os_remove(struct arena *arena, const char *path);
