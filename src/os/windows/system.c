/* Implements os/system.h. The sources of drivers and the list of GPUs have their own files. */
#include "os/system.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "os/files.h"
#include "os/process.h"
#include "os/windows/win32.h"

const bool os_is_windows = true;
const char *const os_vendor_folders[] = {NULL};
const char *const os_layer_folder = NULL;

/* On Windows the probe cannot see variables being read, so these are the known drivers'
 * prefixes. */
const char *const os_unseen_variables[] = {"AMD_",       "GPU_",  "PAL_",    "CUDA_", "ZE_", "NEO",
                                           "CL_CONFIG_", "POCL_", "CLON12_", "CLVK_", NULL};

const char *os_system_config(struct arena *arena)
{
    const char *self = os_own_path(arena);
    return self ? path_beside(arena, self, "clshim.conf") : NULL;
}

/* The machine's config is beside the registered layer, or else in the installer's folder. That
 * folder comes from the registry, because a user could change the variable that names it. */
static const char *machine_config(struct arena *arena)
{
    string_list layers = os_system_layers(arena);
    FOR_EACH (layer, layers)
        if (nocase_starts_with(text_file_name(*layer), "clshim-layer"))
            return path_beside(arena, *layer, "clshim.conf");
    wchar_t folder[MAX_PATH];
    if (RegGetValueW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Microsoft\\Windows\\CurrentVersion",
                     L"ProgramW6432Dir", RRF_RT_REG_SZ, NULL, folder, &(DWORD){sizeof folder}))
        return NULL;
    return path_join(arena, from_wide(arena, folder), "clshim\\clshim.conf");
}

/* A program that has its own copy of our DLL must follow the machine's rules too. */
string_list os_system_configs(struct arena *arena, const char *library_path)
{
    (void)library_path;
    const char *own = os_system_config(arena), *machine = machine_config(arena);
    string_list paths = {0};
    if (own)
        *LIST_ADD(arena, paths) = own;
    if (own && machine && !nocase_equal(machine, own))
        *LIST_ADD(arena, paths) = machine;
    return paths;
}

const char *os_user_config(struct arena *arena)
{
    const char *folder = os_variable(arena, "APPDATA");
    return folder ? path_join(arena, folder, "clshim\\clshim.conf") : NULL;
}

system_driver_list os_system_drivers(struct arena *arena)
{
    system_driver_list drivers = {0};
    find_adapter_drivers(arena, &drivers);
    find_device_drivers(arena, &drivers);
    find_package_drivers(arena, &drivers);
    find_registry_drivers(arena, &drivers);
    return drivers;
}

/* No name is needed, since the cache is in the user's local folder, which machines do not share. */
const char *os_host_name(struct arena *arena)
{
    (void)arena;
    return "";
}

/* The displays are identified by their device ids, since their LUIDs change at each boot. */
uint64_t os_machine_stamp(struct arena *arena)
{
    OSVERSIONINFOW version = windows_version();
    string_list displays = display_devices(arena);
    uint64_t stamp = HASH_NUMBERS(HASH_START, version.dwMajorVersion, version.dwBuildNumber);
    FOR_EACH (display, displays)
        stamp += hash_text(HASH_START, *display);
    return stamp;
}
