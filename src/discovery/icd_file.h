/* Reads .icd and .lay files, each of which names one library. */
#pragma once

#include "base/text.h"

/* Returns the library's name. If the file names none, it returns NULL and puts the reason in
 * error. */
const char *icd_file_read(struct arena *arena, const char *path, const char **error);
/* Like icd_file_read, for the file's bytes. They are edited in place, and a NUL must follow
 * them. */
const char *icd_file_parse(char *bytes, size_t size, const char **error);
