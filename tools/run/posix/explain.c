#include "run/posix/explain.h"

#include "os/files.h"
#include "run/explanation.h"
#include "run/launch.h"
#include "run/posix/child.h"
#include "run/posix/diagnosis.h"
#include "settings/log_output.h"
#include "system/tool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The transcript has a folder of its own. Once that is gone, a process that outlives this tool
 * cannot make the file again. */
struct transcript_file {
    const char *folder, *path;
};

static void remove_transcript(void *context)
{
    const struct transcript_file *file = context;
    /* A process may make the file again between the two calls. */
    while (unlink(file->path) == 0 && rmdir(file->folder) != 0)
        continue;
    rmdir(file->folder);
}

static void monitor_until_end(struct arena *arena, struct child *child, struct monitor *monitor)
{
    /* Samples are frequent at first, so that a short run is seen too. */
    enum { LONGEST_PAUSE_MS = 500 };
    for (uint64_t start = os_now_ms(); !child->has_ended;) {
        monitor_sample(arena, monitor);
        uint64_t pause = 1 + (os_now_ms() - start) / 8;
        child_wait(child, pause < LONGEST_PAUSE_MS ? (unsigned)pause : LONGEST_PAUSE_MS);
    }
    enum { STEP_MS = 20 };
    uint64_t end = os_now_ms();
    while (monitor_sample(arena, monitor) && os_now_ms() - end < EXPLAIN_GRACE_MS)
        os_sleep_ms(STEP_MS);
}

static string_list running_processes(struct arena *arena, const struct monitor *monitor)
{
    string_list names = {0};
    FOR_EACH (process, monitor->processes)
        if (process->is_running)
            *LIST_ADD(arena, names) = text_format(arena, "%s (%lu)", process->name, process->id);
    return names;
}

int run_and_explain(struct arena *arena, string_list command, const char *library)
{
    struct child child = child_prepare();
    const char *temporary = os_variable(arena, "TMPDIR");
    temporary = os_absolute_path(arena, temporary ? temporary : "/tmp");
    struct transcript_file file = {.folder =
                                       mkdtemp(text_format(arena, "%s/clshim-XXXXXX", temporary))};
    if (!file.folder)
        return fail(arena, EXIT_OWN_FAULT, temporary,
                    text_format(arena, "%s; set TMPDIR to a place for the log", strerror(errno)));
    file.path = path_join(arena, file.folder, "log");
    struct deferred removal;
    arena_defer(arena, &removal, remove_transcript, &file);
    tool_set_variable(arena, TRANSCRIPT_VARIABLE, file.path);

    struct monitor monitor = monitor_begin(arena, library, file.path);
    int error = child_start(arena, &child, command);
    if (!error)
        monitor_until_end(arena, &child, &monitor);
    struct transcript transcript = transcript_read(arena, file.path);
    arena_run_deferred(arena, &removal);
    if (error)
        return fail_to_start(arena, command.items[0], error);
    print_explanation(arena, &transcript,
                      diagnose_unreached(arena, command.items[0], &transcript, &monitor),
                      running_processes(arena, &monitor));
    return child_exit_status(&child);
}
