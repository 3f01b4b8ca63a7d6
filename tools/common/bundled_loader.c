#include "common/bundled_loader.h"

#include "base/pattern.h"
#include "common/other_loaders.h"
#include "os/files.h"
#include "system/linker.h"

/* PyOpenCL's wheels link a loader under a file name of their own. */
static const char *loader_in_wheel(struct arena *arena, const char *home)
{
    static const char *const folders[] = {".libs", "../pyopencl.libs"};
    for (size_t i = 0; home && i < COUNT_OF(folders); i++) {
        string_list files = os_list_folder(arena, path_join(arena, home, folders[i]), "");
        FOR_EACH (file, files)
            if (nocase_starts_with(text_file_name(*file), "libOpenCL"))
                return *file;
    }
    return NULL;
}

const char *bundled_loader_of(struct arena *arena, const struct program *program)
{
    const char *executable = os_real_path(arena, program->executable);
    const char *loader = executable ? os_loader_brought_by(arena, executable) : NULL;
    if (!loader)
        loader = loader_in_wheel(arena, program->pyopencl_home);
    return loader && !is_clshim_file(arena, loader) ? os_real_path(arena, loader) : NULL;
}
