/* One run of clshim-probe: a child process, in which a driver's crash or hang harms nobody. */
#pragma once

#include "os/child.h"
#include "os/stopwatch.h"
#include "probe/reply.h"

/* The helper's options. */
#define OPTION_ASSUME_ICD "--assume-icd"
#define OPTION_LOCAL_LOADER "--local-loader" /* as the program did, open the loader RTLD_LOCAL */
#define OPTION_THOROUGH "--thorough"         /* see driver_list_devices */
#define OPTION_QUICK "--quick"               /* do not look for undefined functions */
#define OPTION_LINGER "--linger"             /* after answering, keep the driver open */

/* After this long a wait is worth a message, and a helper that has not begun is given up. */
enum { PROBE_LONG_WAIT_MS = 10000 };

struct prober {
    const char *helper;  /* NULL if there can be no probe */
    uint32_t timeout_ms; /* 0 for none */
    string_list options;
    enum child_environment environment;
};

enum probe_outcome {
    PROBE_RUNNING,
    PROBE_ANSWERED,
    PROBE_CRASHED,     /* by a fault signal or an exit, inside the driver */
    PROBE_HUNG,        /* inside the driver, for longer than the timeout */
    PROBE_INTERRUPTED, /* killed from outside, or there was no process to be had */
    PROBE_FAILED,      /* the helper is at fault, was left stopped, or is too unlike the program */
};

struct probe {
    enum probe_outcome outcome;
    const char *failure; /* "crashed with ... while ..."; NULL unless that was inside the driver */
    struct reply reply;

    struct os_child *child; /* until probe_stop */
    bool lingers;
    struct stopwatch stopwatch;
    uint64_t sampled_at_ms, cpu_ms, running_ms, stopped_ms, answered_at_ms;
};

/* What to give the helper, so that it opens the file that this process would. */
const char *driver_probe_name(struct arena *arena, const struct driver *driver);

/* option is one more for the helper, or NULL. With several libraries, it opens them all. */
struct probe probe_start(struct arena *arena, const struct prober *prober, const char *option,
                         string_list libraries);
/* Takes in what has come, and never waits for more. True once there is an outcome. */
bool probe_advance(struct arena *arena, const struct prober *prober, struct probe *probe);
/* Ends the child if it still runs. */
void probe_stop(struct probe *probe);
/* The status is DRIVER_UNASKED if nothing was learned of the driver. */
struct facts probe_facts(struct arena *arena, const struct prober *prober,
                         const struct probe *probe);
