/* Recognizes clshim's own layer among the registered layers. */
#pragma once

#include "base/pattern.h"
#include "base/text.h"
#include "os/system.h"

/* Whether the file's name is that of clshim's layer, in any copy and of either word size. */
static inline bool is_clshim_layer(const char *path)
{
    return nocase_starts_with(text_file_name(path),
                              os_is_windows ? "clshim-layer" : "libclshim-layer");
}
