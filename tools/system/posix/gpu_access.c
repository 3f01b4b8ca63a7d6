/* Lists the GPUs in sysfs, and checks this process's access to their device nodes. */
#include "system/doctor_support.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/posix/posix.h"
#include "os/system.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RENDER_NODE "/dev/dri/renderD"
#define NVIDIA_NODE "/dev/nvidia"

/* Returns the errno that keeps this process from using the node, or 0. */
static int access_error(const char *node)
{
    return access(node, R_OK | W_OK) == 0 ? 0 : errno;
}

static bool is_numbered(const char *node, const char *start)
{
    uint32_t number;
    return nocase_starts_with(node, start) &&
           text_to_number(node + strlen(start), 10, UINT16_MAX, &number);
}

static string_list nodes_numbered(struct arena *arena, const char *start)
{
    string_list all = gpu_nodes(arena), nodes = {0};
    FOR_EACH (node, all)
        if (is_numbered(*node, start))
            *LIST_ADD(arena, nodes) = *node;
    return nodes;
}

static bool any_is_accessible(string_list nodes)
{
    FOR_EACH (node, nodes)
        if (!access_error(*node))
            return true;
    return false;
}

/* Whether a container or a job scheduler keeps the node from this process on purpose. A container
 * omits the node. A scheduler either denies it through a cgroup, which gives EPERM, or removes its
 * permissions, in which case the job's own GPU is still accessible. */
static bool is_withheld(struct arena *arena, const struct system *system, const char *node)
{
    int error = access_error(node);
    if (error != EACCES)
        return error == EPERM || (error == ENOENT && system_is_confined(system));
    const char *start = is_numbered(node, RENDER_NODE) ? RENDER_NODE : NVIDIA_NODE;
    return system->is_job && is_numbered(node, start) &&
           any_is_accessible(nodes_numbered(arena, start));
}

static enum gpu_allocation allocation_of(const struct system *system, size_t nodes, size_t withheld,
                                         enum gpu_allocation if_partly_withheld)
{
    if (!withheld && !system_is_confined(system))
        return GPU_GIVEN;
    return withheld == nodes ? GPU_WITHHELD : if_partly_withheld;
}

/* sysfs does not say which of NVIDIA's nodes is which GPU's. */
static enum gpu_allocation allocation_of_nvidia_gpus(struct arena *arena,
                                                     const struct system *system)
{
    string_list nodes = nodes_numbered(arena, NVIDIA_NODE);
    size_t withheld = 0;
    FOR_EACH (node, nodes)
        withheld += is_withheld(arena, system, *node);
    return allocation_of(system, nodes.count, withheld, GPU_PERHAPS_GIVEN);
}

/* Describes the GPU in a sysfs folder. `node` is the path of its render node, or NULL if the kernel
 * made none. `is_absent` means that this process does not have that node, although another GPU's
 * node may be at that path. */
static struct gpu gpu_in(struct arena *arena, const struct system *system, const char *folder,
                         const char *node, bool is_absent)
{
    const char *driver = os_real_path(arena, path_join(arena, folder, "driver"));
    driver = driver ? text_file_name(driver) : "";
    if (strcmp(driver, "nvidia") == 0)
        return (struct gpu){.kernel_driver = driver,
                            .allocation = allocation_of_nvidia_gpus(arena, system)};
    bool withheld =
        node && (is_absent ? system_is_confined(system) : is_withheld(arena, system, node));
    return (struct gpu){.kernel_driver = driver,
                        .allocation = allocation_of(system, node != NULL, withheld, GPU_GIVEN),
                        .render_node = node};
}

static bool lacks_link(struct arena *arena, const struct pci_address *pci)
{
    string_list links = os_list_folder(arena, "/dev/dri/by-path", "");
    return links.count && !list_has(links, text_format(arena, "/dev/dri/by-path/pci-%s-render",
                                                       pci_address_text(arena, pci)));
}

gpu_list os_gpus(struct arena *arena, const struct system *system, adapter_list adapters)
{
    gpu_list gpus = {0};
    FOR_EACH (adapter, adapters) {
        const char *folder = path_join(arena, PCI_DEVICES, pci_address_text(arena, &adapter->pci));
        const char *node = adapter->render_path;
        if (!node && adapter->render_number.major)
            node = text_format(arena, RENDER_NODE "%u", (unsigned)adapter->render_number.minor);
        struct gpu gpu = gpu_in(arena, system, folder, node, !adapter->render_path);
        gpu.adapter = *adapter;
        gpu.lacks_link = lacks_link(arena, &adapter->pci);
        gpu.is_accelerator = read_pci_number(arena, folder, "class") >> 16 == PCI_CLASS_ACCELERATOR;
        *LIST_ADD(arena, gpus) = gpu;
    }
    string_list entries = os_list_folder(arena, "/sys/class/drm", "");
    FOR_EACH (entry, entries) {
        const char *folder = os_real_path(arena, path_join(arena, *entry, "device"));
        if (folder && is_numbered(text_file_name(*entry), "renderD") &&
            !pci_address_parse(text_file_name(folder)).known)
            *LIST_ADD(arena, gpus) = gpu_in(
                arena, system, folder, path_join(arena, "/dev/dri", text_file_name(*entry)), false);
    }
    return gpus;
}

const char *os_kernel_module_version(struct arena *arena, const char *module)
{
    const char *folder = path_join(arena, "/sys/module", module);
    if (os_file_info(arena, folder).type != PATH_FOLDER)
        return NULL;
    return text_trim(
        text_copy(arena, read_kernel_file(arena, path_join(arena, folder, "version"))));
}

/* Whether the group database lists this user. A login session gets its groups only when it starts,
 * so the process may still lack the group. */
static bool is_member_of(const struct group *group)
{
    const struct passwd *user = getpwuid(geteuid());
    for (char *const *member = group->gr_mem; user && *member; member++)
        if (strcmp(*member, user->pw_name) == 0)
            return true;
    return false;
}

static void report_inaccessible_node(struct arena *arena, problem_list *problems,
                                     const struct system *system, const char *node)
{
    struct stat status;
    if (stat(node, &status) != 0)
        return;
    const struct group *entry = getgrgid(status.st_gid);
    const char *number = text_format(arena, "%u", (unsigned)status.st_gid);
    const char *group = entry ? text_copy(arena, entry->gr_name) : number, *fix;
    bool group_may_use = (status.st_mode & (S_IRGRP | S_IWGRP)) == (S_IRGRP | S_IWGRP);
    if (system->is_pod && group_may_use)
        fix =
            text_format(arena, "Add %s to the pod's `securityContext.supplementalGroups`.", number);
    else if (system->is_container && !system->is_apptainer && group_may_use)
        fix = text_format(arena, "Start the container with `--group-add %s`.", number);
    else if (status.st_gid == 0 || !group_may_use)
        fix = text_format(
            arena, "Run `sudo setfacl -m \"u:$USER:rw\" %s`%s; a udev rule makes that permanent.",
            shell_word(arena, node), system_is_confined(system) ? " on the host" : "");
    else if (entry && is_member_of(entry))
        fix = "Log in again: this user has joined that group since this session began.";
    else
        fix = text_format(arena, "Run `sudo usermod -aG %s \"$USER\"`, then log in again.",
                          shell_word(arena, group));
    problem_add(
        arena, problems, PROBLEM_NO_PERMISSION,
        text_format(arena, "%s is not accessible to this user; its group is %s.", node, group),
        fix);
}

/* Whether OpenCL needs the node. It does not need those for a display, for storage or for an
 * NVSwitch. */
static bool is_for_computing(const char *node)
{
    if (nocase_starts_with(node, NVIDIA_NODE))
        return is_numbered(node, NVIDIA_NODE) || nocase_equal(node, NVIDIA_NODE "ctl") ||
               nocase_equal(node, NVIDIA_NODE "-uvm");
    return !nocase_starts_with(node, "/dev/dri/") || is_numbered(node, RENDER_NODE);
}

void os_check_permissions(struct arena *arena, problem_list *problems)
{
    for (const char *const *folder = os_vendor_folders; *folder; folder++)
        if (access(*folder, R_OK | X_OK) != 0 && errno == EACCES)
            problem_add(
                arena, problems, PROBLEM_NO_PERMISSION,
                text_format(arena,
                            "%s is not accessible to this user, so its drivers are not found.",
                            *folder),
                text_format(arena, "Run `sudo chmod -R a+rX %s`.",
                            path_beside(arena, *folder, "")));
    struct system system = os_describe_system(arena);
    string_list nodes = gpu_nodes(arena);
    FOR_EACH (node, nodes)
        if (is_for_computing(*node) && access_error(*node) && !is_withheld(arena, &system, *node))
            report_inaccessible_node(arena, problems, &system, *node);
}
