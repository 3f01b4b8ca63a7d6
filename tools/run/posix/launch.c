/* On Linux, clshim replaces the program's loader. */
#include "run/launch.h"

#include "common/app.h"
#include "os/files.h"
#include "os/posix/posix.h"
#include "run/posix/child.h"
#include "run/posix/explain.h"
#include "run/posix/preload.h"
#include "system/tool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Adds the active conda environment's drivers. CLSHIM_SEARCH replaces the config's `search`, so it
 * must repeat those folders. A variable that replaces the default folders replaces conda's too. */
static void keep_conda_drivers(struct arena *arena, const char *program)
{
    const char *prefix = os_variable(arena, "CONDA_PREFIX");
    const char *vendors = prefix ? path_join(arena, prefix, CONDA_VENDORS) : NULL;
    if (!vendors || os_file_info(arena, vendors).type != PATH_FOLDER)
        return;
    struct settings settings = settings_for(arena, program);
    if (settings.vendors || settings.vendor_path)
        return;
    string_list folders = settings.search;
    *LIST_ADD(arena, folders) = vendors;
    tool_set_variable(arena, "CLSHIM_SEARCH", text_join(arena, folders, ":"));
}

int launch(struct arena *arena, string_list command, bool explain)
{
    const char *library = tool_library_path(arena);
    if (!library)
        return fail(arena, EXIT_OWN_FAULT, "libOpenCL.so.1",
                    "not found, with clshim-probe, beside this tool or in ../lib");
    const char *folder = os_real_path(arena, path_beside(arena, library, "."));
    if (strpbrk(folder, ":;"))
        return fail(arena, EXIT_OWN_FAULT, folder,
                    "the dynamic linker cannot take a directory with : or ; in its name");
    put_clshim_first(arena, folder);
    keep_conda_drivers(arena, command.items[0]);
    if (explain)
        return run_and_explain(arena, command, library);
    execvp(command.items[0], as_vector(arena, command));
    return fail_to_start(arena, command.items[0], errno);
}
