/* Implements the locations of os/system.h. adapters.c and stamps.c have the hardware. */
#include "os/system.h"

#include "os/files.h"
#include "os/posix/posix.h"
#include "os/process.h"

const bool os_is_windows = false;
const char *const os_vendor_folders[] = {
    "/etc/OpenCL/vendors",
    "/usr/share/OpenCL/vendors",
    "/run/opengl-driver/etc/OpenCL/vendors", /* NixOS */
/* Flatpak's runtimes use these. MULTIARCH is not used, since the build system may lack it. */
#if defined __x86_64__
    "/usr/lib/x86_64-linux-gnu/GL/OpenCL/vendors",
#elif defined __aarch64__
    "/usr/lib/aarch64-linux-gnu/GL/OpenCL/vendors",
#endif
    NULL,
};
const char *const os_layer_folder = "/etc/OpenCL/layers";

/* Neither the dynamic linker nor AMD's runtime calls getenv. Both scan the environment directly. */
const char *const os_unseen_variables[] = {
    "LD_",  "GLIBC_TUNABLES", "AMD_",      "GPU_",      "HSA_",        "ROC_",       "ROCR_",
    "PAL_", "OCL_SET_",       "OCL_CODE_", "OCL_STUB_", "CL_KHR_FP64", "DEBUG_CLR_", NULL};

const char *xdg_path(struct arena *arena, const char *variable, const char *fallback,
                     const char *name)
{
    const char *base = os_variable(arena, variable);
    if (base && *base == '/')
        return path_join(arena, base, name);
    const char *home = os_variable(arena, "HOME");
    bool exists = home && os_file_info(arena, home).type == PATH_FOLDER;
    return exists ? path_join(arena, path_join(arena, home, fallback), name) : NULL;
}

const char *os_system_config(struct arena *arena)
{
    (void)arena;
    return SYSCONFDIR "/clshim.conf";
}

string_list os_system_configs(struct arena *arena, const char *library_path)
{
    string_list paths = {0}, more = os_list_folder(arena, SYSCONFDIR "/clshim.conf.d", ".conf");
    const char *bundled = library_path && os_privilege(arena) == UNPRIVILEGED
                              ? path_beside(arena, library_path, "clshim.conf")
                              : NULL;
    if (bundled && os_owner_is_trusted(arena, bundled, library_path))
        *LIST_ADD(arena, paths) = bundled;
    *LIST_ADD(arena, paths) = os_system_config(arena);
    FOR_EACH (path, more)
        if (*text_file_name(*path) != '.')
            *LIST_ADD(arena, paths) = *path;
    return paths;
}

const char *os_user_config(struct arena *arena)
{
    return xdg_path(arena, "XDG_CONFIG_HOME", ".config", "clshim/clshim.conf");
}

system_driver_list os_system_drivers(struct arena *arena)
{
    (void)arena;
    return (system_driver_list){0};
}

string_list os_system_layers(struct arena *arena)
{
    (void)arena;
    return (string_list){0};
}

enum gpu_preference os_gpu_preference(struct arena *arena, const char *program)
{
    (void)arena, (void)program;
    return GPU_NO_PREFERENCE;
}
