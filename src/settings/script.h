/* Which script an interpreter is running. */
#pragma once

#include "base/text.h"

bool is_interpreter(const char *executable);
/* The words of its command line that may name the script, the likeliest last. Empty if it runs
 * none. A relative path starts at the folder, or with NULL at this process's. */
string_list scripts_of(struct arena *arena, const char *executable, string_list words,
                       const char *folder);
/* A relative path as seen from the folder, which may be NULL. */
const char *path_from(struct arena *arena, const char *folder, const char *path);
