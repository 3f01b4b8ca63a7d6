#include "doctor/gpu_advice.h"

#include "base/pattern.h"
#include "doctor/installed_drivers.h"
#include "os/files.h"

#include <string.h>

static const char *advice_to_request_gpu(struct arena *arena, const struct system *system,
                                         const struct known_driver *known)
{
    if (system->flatpak)
        return text_format(
            arena, "This Flatpak was given no GPU. On the host, run `%s`.",
            command_for_flatpak(arena, system, text_split(arena, "--device=dri", " ")));
    if (system->is_container && !system->is_job)
        return text_format(arena, "This container was given no GPU. %s",
                           advice_for_container(arena, system, known));
    return "This job was given no GPU. Ask the scheduler for one; Slurm takes `--gres=gpu:1`.";
}

/* Returns NULL if the GPU has a kernel driver that the vendor's OpenCL driver works with, or if its
 * kernel driver is not known. */
static const char *advice_on_kernel_driver(struct arena *arena, const struct missing_gpu *missing)
{
    const char *bound = missing->gpu.kernel_driver,
               *needed = info_for_known(missing->vendor_driver)->kernel_drivers;
    if (!bound || any_pattern_matches(needed, bound))
        return NULL;
    string_list names = text_split(arena, needed, " ");
    const char *text = text_format(
        arena, "The %s driver needs the kernel driver %s, and the GPU has %s.",
        missing->vendor_driver->name, text_join(arena, names, " or "), *bound ? bound : "none");
    if (*bound)
        return text;
    if (os_kernel_module_version(arena, names.items[0]))
        return text_format(
            arena,
            "%s That module is loaded; `sudo dmesg` may say why it is not bound to this GPU.",
            text);
    return text_format(
        arena,
        "%s That module is not loaded: run `sudo modprobe %s`, which gives the reason if it fails.",
        text, names.items[0]);
}

/* The file name of NVIDIA's library ends in its release, and the library works only with the kernel
 * module of that release. */
static const char *advice_on_releases(struct arena *arena, const struct missing_gpu *missing,
                                      const struct driver *driver)
{
    const char *suffix = strstr(text_file_name(driver->real_path), ".so.");
    const char *module =
        missing->vendor_driver->vendor == VENDOR_NVIDIA && missing->gpu.kernel_driver
            ? os_kernel_module_version(arena, missing->gpu.kernel_driver)
            : NULL;
    const char *library = suffix ? suffix + strlen(".so.") : "";
    if (!module || !*module || !strchr(library, '.') || strcmp(library, module) == 0)
        return NULL;
    return text_format(
        arena,
        "The driver's library is release %s, but the kernel module that is loaded is %s. If both were just updated, reboot. Otherwise install the same release of each.",
        library, module);
}

static const char *advice_on_nodes(struct arena *arena, const struct system *system,
                                   const struct missing_gpu *missing)
{
    const struct driver_info *info = info_for_known(missing->vendor_driver);
    if (missing->gpu.kernel_driver && info->node &&
        os_file_info(arena, info->node).type == PATH_MISSING)
        return text_format(arena, "The %s driver needs %s, which is missing. %s",
                           missing->vendor_driver->name, info->node,
                           system->is_container
                               ? advice_for_container(arena, system, missing->vendor_driver)
                               : info->without_node);
    if (missing->gpu.lacks_link && missing->vendor_driver->vendor == VENDOR_INTEL)
        return "The GPU has no link in /dev/dri/by-path, where Intel's driver looks. Run `sudo udevadm trigger --subsystem-match=drm`.";
    return NULL;
}

/* Names what keeps the vendor's driver from the GPU, or else says how to install that driver. */
static const char *advice_on_vendor_driver(struct arena *arena, const struct doctor *doctor,
                                           const struct missing_gpu *missing)
{
    const char *bound = missing->gpu.kernel_driver,
               *advice = advice_on_kernel_driver(arena, missing);
    if (advice && (missing->installed_driver || *bound))
        return advice;
    const struct driver *driver = find_known_driver(doctor->current, missing->installed_driver);
    if (missing->installed_driver != missing->vendor_driver)
        return advice_to_install(arena, doctor, missing->vendor_driver, bound);
    advice = driver ? advice_on_releases(arena, missing, driver) : NULL;
    if (!advice)
        advice = advice_on_nodes(arena, &doctor->system, missing);
    if (advice)
        return advice;
    return text_format(arena, "Driver %s is installed. See whether its release supports this GPU.",
                       driver ? driver_label(arena, driver) : missing->vendor_driver->name);
}

/* Mesa is not suggested beside an installed vendor's driver, since their packages can conflict. */
static const char *advice_on_drivers(struct arena *arena, const struct doctor *doctor,
                                     const struct missing_gpu *missing)
{
    const char *from_vendor =
        missing->vendor_driver ? advice_on_vendor_driver(arena, doctor, missing) : NULL;
    if (!missing->mesa || (from_vendor && missing->installed_driver))
        return from_vendor;
    const char *mesa_name = mesa_driver_name(arena, &missing->gpu), *mesa;
    const char *variable = missing->mesa->enabled_by;
    if (is_installed(doctor, missing->mesa))
        mesa = text_format(
            arena, "Mesa's %s does not offer it%s: %s.", missing->mesa->name,
            doctor->time_left_ms ? text_format(arena, ", even with %s in %s", mesa_name, variable)
                                 : text_format(arena, "; it needs %s in %s", mesa_name, variable),
            doctor->system.flatpak ? "`flatpak update` on the host may bring a newer Mesa"
                                   : "a newer Mesa may support it");
    else
        mesa = text_format(arena, "%s Then run the doctor again, for the value of %s.",
                           advice_to_install(arena, doctor, missing->mesa, NULL), variable);
    if (!from_vendor || doctor->system.flatpak)
        return mesa;
    return text_format(
        arena, is_installed(doctor, missing->mesa) ? "%s %s" : "%s Or use Mesa's driver: %s",
        from_vendor, mesa);
}

static bool has_permission_problem(const struct listing *listing)
{
    FOR_EACH (problem, listing->problems)
        if (problem->code == PROBLEM_NO_PERMISSION)
            return true;
    return false;
}

const char *advice_for_gpu(struct arena *arena, const struct doctor *doctor,
                           const struct missing_gpu *missing)
{
    const struct known_driver *likeliest =
        missing->vendor_driver ? missing->vendor_driver : missing->mesa;
    const struct driver *driver = find_known_driver(
        doctor->current, missing->installed_driver ? missing->installed_driver : likeliest);
    const char *node = missing->gpu.render_node;
    if (doctor->system.is_snap && !missing->installed_driver)
        return advice_to_install(arena, doctor, likeliest, NULL);
    if (missing->gpu.allocation == GPU_WITHHELD)
        return advice_to_request_gpu(arena, &doctor->system, likeliest);
    if (node && os_file_info(arena, node).type == PATH_MISSING)
        return text_format(
            arena, "The GPU's device node, %s, is missing. Let this process see all of /dev/dri.",
            node);
    if (driver && driver_has_fault(driver))
        return text_format(arena, "Fix driver %s, as described above.",
                           driver_label(arena, driver));
    if (has_permission_problem(doctor->listing))
        return "Fix the no-permission problem first.";
    return advice_on_drivers(arena, doctor, missing);
}

const char *advice_for_wsl(struct arena *arena, const struct doctor *doctor)
{
    static const char *const needed_paths[] = {"/dev/dxg", "/usr/lib/wsl"};
    for (size_t i = 0; doctor->system.is_container && i < COUNT_OF(needed_paths); i++)
        if (os_file_info(arena, needed_paths[i]).type == PATH_MISSING)
            return text_format(
                arena,
                "This container lacks %s. Start it with `--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl`.",
                needed_paths[i]);
    if (os_file_info(arena, needed_paths[0]).type == PATH_MISSING)
        return "There is no /dev/dxg, through which WSL 2 shares the GPU. Run `wsl --update` in Windows.";
    string_list advice = {0};
    for (const struct known_driver *known = known_drivers; known->name; known++) {
        const struct driver_info *info = info_for_known(known);
        const char *step = info->in_wsl;
        if (info->works_in_wsl && is_installed(doctor, known))
            step = "Update the graphics driver in Windows.";
        else if (info->works_in_wsl && !step)
            step = advice_to_install(arena, doctor, known, NULL);
        if (step)
            *LIST_ADD(arena, advice) = text_format(arena, "For %s: %s", known->name, step);
    }
    return text_join(arena, advice, " ");
}
