/* The loaders on this machine that are not clshim, and whether clshim's layer works under them. */
#pragma once

#include "base/text.h"
#include "probe/probe.h"

/* The helper's option. Its library is then another loader, and its reply is one byte, which holds
 * a layer_trial. */
#define TASK_FIND_LAYER "--find-layer"

enum layer_trial {
    TRIAL_TAKEN,
    TRIAL_IGNORED,
    TRIAL_NO_PLATFORM, /* ocl-icd loads no layer unless it has a driver, so this proves nothing */
    TRIAL_FAILED,      /* the loader cannot be opened, or the child crashed or ran out of time */
};

/* Whether the file is clshim's library or its layer. Its bytes tell, because to load it is to run
 * it. */
bool is_clshim_file(struct arena *arena, const char *path);

/* Linux only. Gives the loaders for this architecture that are on the dynamic linker's search path
 * or in one of the user's conda environments, each once. */
string_list find_other_loaders(struct arena *arena);

/* Opens the loader in a child process, and asks whether clshim answers through it. */
enum layer_trial try_layer_under(struct arena *arena, const struct prober *prober,
                                 const char *loader);

/* One sentence, which names the loader. */
const char *describe_layer_trial(struct arena *arena, const char *loader, enum layer_trial trial);
