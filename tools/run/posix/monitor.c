#include "run/posix/monitor.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/posix/posix.h"
#include "os/process.h"
#include "settings/log_output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct process {
    uint32_t id, parent;
    const char *folder, *name;
};

typedef LIST(struct process) process_list;

/* A stat file starts "ID (NAME) STATE PARENT". */
static process_list list_processes(struct arena *arena)
{
    process_list processes = {0};
    string_list folders = os_list_folder(arena, "/proc", "");
    FOR_EACH (folder, folders) {
        struct process process = {.folder = *folder};
        if (!text_to_number(text_file_name(*folder), 10, UINT32_MAX, &process.id))
            continue;
        char *stat = read_kernel_file(arena, path_join(arena, *folder, "stat"));
        char *end = strrchr(stat, ')');
        if (!end || end[2] == 'Z')
            continue;
        const char *parent = end + strlen(") S ");
        text_read_number(&parent, 10, UINT32_MAX, &process.parent);
        *end = '\0';
        process.name = strchr(stat, '(') + 1;
        *LIST_ADD(arena, processes) = process;
    }
    return processes;
}

static bool is_in_tree(process_list tree, uint32_t id)
{
    FOR_EACH (member, tree)
        if (member->id == id)
            return true;
    return id == os_process_id();
}

static process_list processes_of_command(struct arena *arena, const struct monitor *monitor)
{
    process_list all = list_processes(arena), tree = {0};
    for (size_t before = SIZE_MAX; before != tree.count;) {
        before = tree.count;
        FOR_EACH (process, all)
            if (is_in_tree(tree, process->parent) && !is_in_tree(tree, process->id) &&
                !list_has(monitor->inherited_children, process->folder))
                *LIST_ADD(arena, tree) = *process;
    }
    return tree;
}

struct monitor monitor_begin(struct arena *arena, const char *library, const char *transcript)
{
    struct monitor monitor = {library, .transcript = transcript};
    process_list inherited = processes_of_command(arena, &monitor);
    FOR_EACH (process, inherited)
        *LIST_ADD(arena, monitor.inherited_children) = process->folder;
    return monitor;
}

static string_list environment_of(struct arena *arena, const struct process *process)
{
    struct file_bytes all =
        os_read_file(arena, path_join(arena, process->folder, "environ"), KERNEL_FILE_KIB);
    string_list variables = {0};
    for (size_t at = 0; at < all.size; at += strlen(all.bytes + at) + 1)
        *LIST_ADD(arena, variables) = all.bytes + at;
    return variables;
}

static enum loader_state state_from_environment(const struct monitor *monitor,
                                                string_list environment, bool has_clshim)
{
    if (has_clshim) {
        const char *transcript = variable_in(environment, TRANSCRIPT_VARIABLE);
        return transcript && strcmp(transcript, monitor->transcript) == 0 ? LOADER_CLSHIM
                                                                          : LOADER_NO_TRANSCRIPT;
    }
    FOR_EACH (variable, environment)
        if (nocase_starts_with(*variable, "LD_PRELOAD=") && strstr(*variable, "clshim-dlopen.so"))
            return LOADER_PRELOAD_FAILED;
    return LOADER_PRELOAD_DROPPED;
}

/* Fills in the sample. Returns false while the process is still starting, which it is until the C
 * library is mapped: the dynamic linker maps that after the preloads.
 */
static bool inspect(struct arena *arena, const struct monitor *monitor,
                    const struct process *process, struct sampled_process *sample)
{
    const char *executable = path_join(arena, process->folder, "exe");
    if (access(executable, F_OK) != 0) {
        sample->state = LOADER_UNKNOWN;
        return errno == EACCES;
    }
    const char *path = os_real_path(arena, executable);
    sample->name = path ? text_file_name(path) : process->name;
    string_list environment = environment_of(arena, process);
    string_list maps =
        text_split(arena, read_kernel_file(arena, path_join(arena, process->folder, "maps")), "\n");
    bool has_clshim = false, has_libc = false;
    FOR_EACH (map, maps) {
        const char *file = *map + strcspn(*map, "/"), *name = text_file_name(file);
        has_libc |= nocase_starts_with(name, "libc.so") || nocase_starts_with(name, "libc-2");
        has_clshim |= strcmp(name, "clshim-dlopen.so") == 0;
        if (nocase_starts_with(name, "libOpenCL") && strcmp(file, monitor->library) != 0 &&
            os_file_info(arena, path_beside(arena, file, "clshim-probe")).type == PATH_MISSING)
            sample->other_loader = file;
    }
    sample->state = state_from_environment(monitor, environment, has_clshim);
    if (sample->other_loader && sample->state == LOADER_CLSHIM)
        sample->state = LOADER_OTHER;
    /* If the process has just called exec, these files may describe two different programs. */
    const char *now = os_real_path(arena, executable);
    return (has_clshim || has_libc) && path && now && strcmp(path, now) == 0;
}

/* A process's latest sample replaces the earlier ones, unless one of those showed another loader.
 */
static void record(struct arena *arena, struct monitor *monitor, struct sampled_process sample)
{
    struct sampled_process *known = NULL;
    FOR_EACH (process, monitor->processes)
        if (process->id == sample.id)
            known = process;
    if (!known)
        known = LIST_ADD(arena, monitor->processes);
    if (!known->other_loader) {
        *known = sample;
        known->name = text_copy(arena, sample.name);
        known->other_loader = sample.other_loader ? text_copy(arena, sample.other_loader) : NULL;
    }
    known->is_running = true;
}

struct sampling {
    struct arena *lasting;
    struct monitor *monitor;
};

static void sample_all(struct arena *scratch, void *context)
{
    const struct sampling *sampling = context;
    process_list processes = processes_of_command(scratch, sampling->monitor);
    FOR_EACH (known, sampling->monitor->processes)
        known->is_running = false;
    FOR_EACH (process, processes) {
        struct sampled_process sample = {process->id, .name = process->name};
        if (strcmp(process->name, "clshim-probe") != 0 &&
            inspect(scratch, sampling->monitor, process, &sample))
            record(sampling->lasting, sampling->monitor, sample);
    }
}

bool monitor_sample(struct arena *arena, struct monitor *monitor)
{
    arena_try_scratch(sample_all, &(struct sampling){arena, monitor});
    FOR_EACH (process, monitor->processes)
        if (process->is_running)
            return true;
    return false;
}
