#include "run/posix/preload.h"

#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "system/tool.h"

#include <dlfcn.h>
#include <string.h>

static void prepend(struct arena *arena, const char *variable, const char *value)
{
    const char *rest = os_variable(arena, variable);
    tool_set_variable(arena, variable, rest ? text_format(arena, "%s:%s", value, rest) : value);
}

/* Intel's intercept layer has a loader's name, and passes each call on to the library that this
 * setting names. So the setting's name, in its file, is what tells it from a loader. */
#define INTERCEPT_SETTING "OpenCLFileName"

static bool is_other_loader(struct arena *arena, const char *name)
{
    enum { LIMIT_KIB = 256 << 10 };
    const char *path =
        strstr(text_file_name(name), "libOpenCL") ? library_locate(arena, name) : NULL;
    if (!path)
        return false;
    struct file_bytes file = os_read_file(arena, path, LIMIT_KIB);
    return !file.bytes ||
           !memmem(file.bytes, file.size, INTERCEPT_SETTING, strlen(INTERCEPT_SETTING));
}

/* A library that the user preloads to intercept calls must stay ahead of clshim, but another loader
 * must not. */
static void preload(struct arena *arena, const char *ours)
{
    string_list given = text_split(arena, os_variable(arena, "LD_PRELOAD"), ": ");
    string_list order = {0}, loaders = {0};
    FOR_EACH (entry, given) {
        string_list *list = is_other_loader(arena, *entry) ? &loaders : &order;
        *LIST_ADD(arena, *list) = *entry;
    }
    *LIST_ADD(arena, order) = ours;
    FOR_EACH (loader, loaders)
        *LIST_ADD(arena, order) = *loader;
    tool_set_variable(arena, "LD_PRELOAD", text_join(arena, order, ":"));
}

/* Returns PREFIX for a folder such as PREFIX/lib64/clshim or PREFIX/lib/TRIPLET/clshim, or NULL. */
static const char *prefix_of(struct arena *arena, const char *folder)
{
    const char *last = NULL;
    for (const char *found = folder; (found = strstr(found, "/lib")); found++)
        last = found;
    return last && strcmp(text_file_name(folder), "clshim") == 0
               ? text_format(arena, "%.*s", (int)(last - folder), folder)
               : NULL;
}

static void add_foreign_copies(struct arena *arena, string_list *folders, const char *parent)
{
    string_list libdirs = os_list_folder(arena, parent, "");
    FOR_EACH (libdir, libdirs) {
        const char *folder = path_join(arena, *libdir, "clshim");
        if (!strpbrk(folder, ":;") &&
            os_library_is_foreign(arena, path_join(arena, folder, "libclshim.so")))
            *LIST_ADD(arena, *folders) = folder;
    }
}

/* Returns the folder to put before the names in LD_PRELOAD, which may be empty. The linker prints
 * an error for a preload of another architecture, so each name must resolve to the right copy for
 * each program. $LIB does that if clshim's folders are named like the system's. Otherwise bare
 * names are found through the library path, and a child that replaces that path loses clshim. */
static const char *multiarch_preload_folder(struct arena *arena, const char *prefix,
                                            const char *folder)
{
    const char *start = text_format(arena, "%s/$LIB/clshim/", prefix);
    void *own = dlopen(path_join(arena, folder, "libclshim.so"), RTLD_LAZY);
    void *named = dlopen(text_format(arena, "%slibclshim.so", start), RTLD_LAZY | RTLD_NOLOAD);
    return own && own == named ? start : "";
}

/* The library path reaches programs that link the loader or open it by name. The preloads reach
 * those whose RPATH comes first: one stands for libOpenCL.so.1, the other for libOpenCL.so. */
void put_clshim_first(struct arena *arena, const char *folder)
{
    const char *prefix = prefix_of(arena, folder);
    string_list folders = {0};
    *LIST_ADD(arena, folders) = folder;
    if (prefix) {
        add_foreign_copies(arena, &folders, text_format(arena, "%s/", prefix));
        add_foreign_copies(arena, &folders, text_format(arena, "%s/lib", prefix));
    }
    prepend(arena, "LD_LIBRARY_PATH", text_join(arena, folders, ":"));

    /* A space separates entries in LD_PRELOAD, so the library path must supply such a folder. */
    if (strchr(folder, ' ')) {
        preload(arena, "libclshim.so:clshim-dlopen.so");
    } else if (folders.count > 1) {
        const char *start = multiarch_preload_folder(arena, prefix, folder);
        preload(arena, text_format(arena, "%slibclshim.so:%sclshim-dlopen.so", start, start));
    } else {
        preload(arena, text_format(arena, "%s/libOpenCL.so.1:%s/clshim-dlopen.so", folder, folder));
    }
    /* This is always set, since the program may be the intercept layer's launcher. */
    tool_set_variable(arena, "CLI_" INTERCEPT_SETTING, path_join(arena, folder, "libOpenCL.so.1"));
    /* AddressSanitizer refuses to run behind any preload, because one might replace malloc. */
    prepend(arena, "ASAN_OPTIONS", "verify_asan_link_order=0");
}
