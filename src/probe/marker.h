/* A marker is an empty file in the cache, which is there while a program is inside drivers that it
 * has not probed. If the program dies, the marker stays, and the next program probes again. A
 * marker that is wrongly taken for such a one costs those probes and nothing else. */
#pragma once

#include "base/text.h"

/* Gives its path, which the caller removes; or NULL if it cannot be made. */
const char *marker_create(struct arena *arena, const char *folder);
/* The markers of programs that have died, or that seem to be stuck. */
string_list markers_abandoned(struct arena *arena, const char *folder);
