/* Hashes the part of the environment on which a pass in the cache depends. */
#pragma once

#include "base/text.h"

/* Hashes the variables (NAME=value) that are in `names` or that match os_unseen_variables. Their
 * order does not matter. library_path is the path of clshim's library. */
uint64_t environment_stamp(struct arena *arena, string_list variables, string_list names,
                           const char *library_path);
