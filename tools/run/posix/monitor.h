/* Samples the command's processes in /proc. A process that never calls clshim writes nothing to the
 * transcript, so only this can show which loader it had. */
#pragma once

#include "base/text.h"

enum loader_state {
    LOADER_CLSHIM,
    LOADER_OTHER,           /* The process has another loader as well as clshim. */
    LOADER_NO_TRANSCRIPT,   /* It has clshim, but not the variable that names the transcript. */
    LOADER_PRELOAD_DROPPED, /* LD_PRELOAD no longer names clshim. */
    LOADER_PRELOAD_FAILED,  /* LD_PRELOAD names clshim, but the dynamic linker did not load it. */
    LOADER_UNKNOWN,         /* This user may not inspect the process. */
};

struct sampled_process {
    unsigned long id;
    const char *name;
    enum loader_state state;
    const char *other_loader; /* This is NULL if it has had none. */
    bool is_running;          /* This is as of the latest sample. */
};

struct monitor {
    const char *library, *transcript; /* These are the paths that the command was given. */
    /* The /proc folders of children that this tool was started with, as in `2> >(tee log)`. */
    string_list inherited_children;
    LIST(struct sampled_process) processes;
};

/* Call this before the command starts. */
struct monitor monitor_begin(struct arena *arena, const char *library, const char *transcript);
/* Inspects each of the command's processes once, and returns false if none is running. A process
 * that starts and ends between two samples is not seen. */
bool monitor_sample(struct arena *arena, struct monitor *monitor);
