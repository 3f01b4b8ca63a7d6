/* The part of the environment that a pass in the cache depends on. */
#pragma once

#include "base/text.h"

/* A hash of those of the variables (NAME=value) that are named or are read unseen, in any order.
 * library_path is clshim's own. */
uint64_t environment_stamp(struct arena *arena, string_list variables, string_list names,
                           const char *library_path);
