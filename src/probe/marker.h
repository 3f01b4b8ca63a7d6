/* A marker is an empty file in the cache that exists while a program is starting drivers. If the
 * program dies, the marker stays, and the next program probes every driver again. A marker that is
 * wrongly considered abandoned costs those probes and nothing else. */
#pragma once

#include "base/text.h"

/* Returns the new marker's path, or NULL on failure. The caller removes the file. */
const char *marker_create(struct arena *arena, const char *folder);
/* Returns the markers of programs that have died, or that seem to be stuck. */
string_list markers_abandoned(struct arena *arena, const char *folder);
