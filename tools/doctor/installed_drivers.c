#include "doctor/installed_drivers.h"

#include "os/files.h"
#include "os/library.h"
#include "os/system.h"

#include <string.h>

const struct driver *find_known_driver(const struct startup *startup,
                                       const struct known_driver *known)
{
    const struct driver *found = NULL;
    FOR_EACH (driver, startup->drivers) {
        const struct known_driver *row = known_driver_of(driver, driver->facts.platforms.items);
        if (known && row && strcmp(row->name, known->name) == 0 &&
            (!found || driver->facts.status == DRIVER_WORKS))
            found = driver;
    }
    return found;
}

bool is_installed(const struct doctor *doctor, const struct known_driver *known)
{
    FOR_EACH (installed, doctor->installed)
        if (installed->known == known)
            return true;
    const struct driver *driver = find_known_driver(doctor->current, known);
    return driver && driver->located;
}

bool add_new_library(struct arena *arena, string_list *files, const char *path)
{
    struct file_info file = os_file_info(arena, path);
    if (file.type != PATH_FILE || os_library_is_foreign(arena, path))
        return false;
    FOR_EACH (known, *files)
        if (os_file_info(arena, *known).identity == file.identity)
            return false;
    *LIST_ADD(arena, *files) = path;
    return true;
}

const char *advice_for_container(struct arena *arena, const struct system *system,
                                 const struct known_driver *known)
{
    if (system->is_pod)
        return "Ask for a GPU in the pod's `resources.limits`, by the name that the cluster's device plugin gives it.";
    const char *options = "--bind /dev/dri";
    if (!system->is_apptainer)
        options = info_for_known(known)->container_options;
    else if (known->vendor == VENDOR_NVIDIA)
        options = "--nv";
    else if (known->vendor == VENDOR_AMD)
        options = "--rocm";
    return text_format(arena, "Start it with `%s`.", options);
}

/* Whether installing the wanted driver's package may remove ROCm. Debian 13 removes ROCm to install
 * Mesa or PoCL. */
static bool may_displace_rocm(const struct doctor *doctor, const struct known_driver *wanted)
{
    for (const struct known_driver *known = known_drivers; known->name; known++)
        if (known->vendor == VENDOR_AMD && is_installed(doctor, known))
            return wanted->vendor == VENDOR_OTHER &&
                   strcmp(doctor->system.distribution, "debian") == 0;
    return false;
}

const char *advice_to_install(struct arena *arena, const struct doctor *doctor,
                              const struct known_driver *known, const char *kernel_driver)
{
    const struct system *system = &doctor->system;
    const struct driver_info *info = info_for_known(known);
    const struct package *package = package_for(known, system, kernel_driver);
    if (os_is_windows)
        return "Install the full graphics driver from the GPU's vendor, and reboot.";
    if (system->flatpak || system->is_snap)
        return text_format(
            arena,
            "This %s has no %s driver that works here, and cannot use the host's: %s use another build of the program.",
            system->flatpak ? "Flatpak" : "snap", known->name,
            system->flatpak ? "run `flatpak update` on the host, or" : "update it, or");
    if (system->is_container && info->in_container)
        return system->is_apptainer
                   ? text_format(arena, "The host supplies this driver to the container. %s",
                                 advice_for_container(arena, system, known))
                   : info->in_container;
    if (!package || may_displace_rocm(doctor, known))
        return text_format(arena, "Install %s.", info->source);
    return text_format(arena, "Run `%s %s`.", system->install, package->name);
}

const char *advice_for_cpu(struct arena *arena, const struct doctor *doctor)
{
    if (os_is_windows)
        return "Install the graphics driver from your GPU's vendor, or the OpenCL and OpenGL Compatibility Pack from the Microsoft Store.";
    const struct known_driver *known = known_drivers;
    while (!info_for_known(known)->is_for_any_cpu)
        known++;
    if (find_known_driver(doctor->current, known))
        return text_format(
            arena,
            "The %s driver should offer the CPU. Run `POCL_DEBUG=all clshim-list --verbose` for its reason.",
            known->name);
    if (is_installed(doctor, known))
        return text_format(
            arena, "The %s driver is installed, and should offer the CPU once programs find it.",
            known->name);
    if (doctor->system.flatpak)
        return "Mesa has a driver for the CPU: set RUSTICL_ENABLE=llvmpipe for this Flatpak.";
    return text_format(arena, "A driver for the CPU works anywhere. %s",
                       advice_to_install(arena, doctor, known, NULL));
}
