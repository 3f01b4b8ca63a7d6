/* Implements os/ancestors.h by reading /proc. */
#include "os/ancestors.h"

#include "os/files.h"
#include "os/posix/posix.h"

static const char *proc_path(struct arena *arena, unsigned long id, const char *name)
{
    return id ? text_format(arena, "/proc/%lu/%s", id, name) : path_join(arena, "/proc/self", name);
}

/* Reads /proc instead of calling getppid, since /proc may belong to another PID namespace. */
static unsigned long parent_of(struct arena *arena, unsigned long id)
{
    return number_after(read_kernel_file(arena, proc_path(arena, id, "status")), "\nPPid:");
}

process_info_list os_ancestors(struct arena *arena)
{
    process_info_list ancestors = {0};
    for (unsigned long id = parent_of(arena, 0); id && ancestors.count < MAX_ANCESTORS;
         id = parent_of(arena, id)) {
        struct process_info process = {id, read_proc_link(arena, proc_path(arena, id, "exe")),
                                       read_proc_link(arena, proc_path(arena, id, "cwd"))};
        *LIST_ADD(arena, ancestors) = process;
    }
    return ancestors;
}

string_list os_arguments(struct arena *arena, unsigned long id)
{
    return strings_in(arena, os_read_file(arena, proc_path(arena, id, "cmdline"), KERNEL_FILE_KIB));
}
