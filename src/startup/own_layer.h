/* How clshim's own layer is recognized among the registered ones. */
#pragma once

#include "base/pattern.h"
#include "base/text.h"
#include "os/system.h"

/* Whether this is the layer of any copy of clshim, in either width. Only the name is read. */
static inline bool is_clshim_layer(const char *path)
{
    return nocase_starts_with(text_file_name(path),
                              os_is_windows ? "clshim-layer" : "libclshim-layer");
}
