/* The loaders on this machine that are not clshim, and whether clshim's layer works under them. */
#pragma once

#include "base/text.h"
#include "probe/probe.h"

/* The option that makes clshim-probe open another loader in place of a driver. The reply is one
 * byte, which holds an enum layer_support. */
#define TASK_FIND_LAYER "--find-layer"

enum layer_support {
    SUPPORT_TAKES_LAYER,
    SUPPORT_IGNORES_LAYER,
    SUPPORT_NO_PLATFORM, /* inconclusive: ocl-icd loads no layer without a driver */
    SUPPORT_UNKNOWN,     /* the loader did not open, crashed or took too long */
};

/* Whether the file is clshim's library or its layer. This searches the file's bytes, because
 * loading it would run its code. */
bool is_clshim_file(struct arena *arena, const char *path);

/* Linux only. Returns the loaders for this architecture that are on the dynamic linker's search
 * path or in one of the user's conda environments, each once. */
string_list find_other_loaders(struct arena *arena);

/* Opens the loader in a child process, and asks whether clshim answers through it. */
enum layer_support try_layer_under(struct arena *arena, const struct prober *prober,
                                   const char *loader);

/* Returns one sentence, which names the loader. */
const char *describe_layer_support(struct arena *arena, const char *loader,
                                   enum layer_support support);
