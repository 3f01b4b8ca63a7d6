/* Finds which distribution this is, and whether this process runs in a container, a Flatpak or a
 * batch job. */
#include "system/doctor_support.h"

#include "base/lines.h"
#include "os/files.h"
#include "os/posix/posix.h"
#include "os/process.h"

#include <string.h>
#include <unistd.h>

static const struct distribution {
    const char *id, *install;
    bool applies_to_derivatives;
} distributions[] = {
    {"ubuntu", "apt install", true},
    {"debian", "apt install", true},
    /* Red Hat's systems list Fedora in ID_LIKE, but lack its packages. */
    {"fedora", "dnf install", false},
    {"arch", "pacman -S", true},
    {"opensuse", "zypper install", true},
};

/* Returns the value of the key in a file of KEY=value lines, or NULL. */
static const char *value_in(struct arena *arena, const char *path, const char *key)
{
    enum { LIMIT_KIB = 64 };
    struct file_bytes file = os_read_file(arena, path, LIMIT_KIB);
    struct lines lines;
    if (!file.bytes || !lines_open(&lines, file.bytes, file.size))
        return NULL;
    for (char *line; (line = lines_next(&lines));)
        if (strncmp(line, key, strlen(key)) == 0 && line[strlen(key)] == '=')
            return text_unquote(line + strlen(key) + 1);
    return NULL;
}

static bool is_file(struct arena *arena, const char *path)
{
    return os_file_info(arena, path).type == PATH_FILE;
}

/* Returns the code name of the base release. A derivative lists that beside its own. */
static const char *codename_in(struct arena *arena, const char *path)
{
    static const char *const keys[] = {"UBUNTU_CODENAME", "DEBIAN_CODENAME", "VERSION_CODENAME"};
    const char *codename = NULL;
    for (size_t i = 0; !codename && i < COUNT_OF(keys); i++)
        codename = value_in(arena, path, keys[i]);
    return codename;
}

static void identify_distribution(struct arena *arena, struct system *system)
{
    const char *path =
        is_file(arena, "/etc/os-release") ? "/etc/os-release" : "/usr/lib/os-release";
    const char *id = value_in(arena, path, "ID"), *like = value_in(arena, path, "ID_LIKE");
    /* On SteamOS and OSTree systems, the package manager cannot write to /usr. */
    if (!id || strcmp(id, "steamos") == 0 || is_file(arena, "/run/ostree-booted"))
        return;
    string_list ids = text_split(arena, text_format(arena, "%s %s", id, like ? like : ""), " ");
    FOR_EACH (each, ids)
        for (size_t i = 0; i < COUNT_OF(distributions); i++) {
            const struct distribution *known = &distributions[i];
            bool is_itself = each == ids.items;
            if (strcmp(*each, known->id) != 0 || !(is_itself || known->applies_to_derivatives))
                continue;
            system->distribution = known->id;
            system->install = text_format(arena, "%s%s", geteuid() ? "sudo " : "", known->install);
            system->version = is_itself ? value_in(arena, path, "VERSION_ID") : NULL;
            system->codename = codename_in(arena, path);
            return;
        }
}

static bool any_is_set(struct arena *arena, const char *variables)
{
    string_list names = text_split(arena, variables, " ");
    FOR_EACH (name, names)
        if (os_variable(arena, *name))
            return true;
    return false;
}

static bool is_ubuntu_core(struct arena *arena)
{
    const char *id = value_in(arena, "/etc/os-release", "ID");
    return id && strcmp(id, "ubuntu-core") == 0;
}

struct system os_describe_system(struct arena *arena)
{
    struct system system = {
        .flatpak = os_variable(arena, "FLATPAK_ID"),
        .is_job = any_is_set(arena, "SLURM_JOB_ID PBS_JOBID LSB_JOBID FLUX_JOB_ID SGE_TASK_ID"),
        .is_wsl = os_file_info(arena, "/dev/dxg").type != PATH_MISSING ||
                  strstr(read_kernel_file(arena, "/proc/sys/kernel/osrelease"), "-WSL2"),
        /* A classic snap sets the variable too, but leaves the host's files in view. */
        .is_snap = any_is_set(arena, "SNAP_NAME") && is_ubuntu_core(arena),
        .is_apptainer = any_is_set(arena, "APPTAINER_NAME SINGULARITY_NAME"),
        .is_pod = any_is_set(arena, "KUBERNETES_SERVICE_HOST"),
    };
    if (system.flatpak)
        return system;
    system.is_container = is_file(arena, "/.dockerenv") || is_file(arena, "/run/.containerenv") ||
                          any_is_set(arena, "container") || system.is_apptainer || system.is_pod;
    identify_distribution(arena, &system);
    return system;
}
