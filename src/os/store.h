/* The files that the cache writes. */
#pragma once

#include "base/text.h"

/* Where the user's cache belongs, or NULL. */
const char *os_cache_folder(struct arena *arena);
/* Makes the folder and its parents; true if it is then the user's own, and writable. */
bool os_make_own_folder(struct arena *arena, const char *path);
bool os_is_own_file(struct arena *arena, const char *path);

/* Writes scratch, then renames it to path, so that no reader sees half a file. */
void os_replace_file(struct arena *arena, const char *path, const char *scratch, const void *bytes,
                     size_t size);
void os_remove_file(struct arena *arena, const char *path);

/* A marker is a file that a process holds. If the process dies, the file stays, held by nobody. */
enum marker_state { MARKER_ABSENT, MARKER_HELD, MARKER_ABANDONED };

/* NULL if another process holds it, or it cannot be made. */
struct os_marker *os_marker_hold(struct arena *arena, const char *path);
/* Removes the file. Takes NULL too. */
void os_marker_release(struct os_marker *marker);
enum marker_state os_marker_state(struct arena *arena, const char *path);
