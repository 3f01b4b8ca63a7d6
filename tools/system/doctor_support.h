/* What the doctor needs from the operating system: a description of the machine and its GPUs,
 * access checks, and the shell commands that its advice quotes. */
#pragma once

#include "policy/inventory.h"
#include "policy/problem.h"

struct system {
    /* These are the distribution whose package names apply, and its command to install a package.
     * Both are NULL if they are unknown. */
    const char *distribution, *install;
    /* This is NULL for a rolling release, and for a derivative with its own version numbers. */
    const char *version;
    const char *codename; /* This names the release that the system is based on, or is NULL. */
    const char *flatpak;  /* This is the id of the Flatpak that this process runs in, or NULL. */
    bool is_container, is_job, is_wsl, is_snap;
    bool is_apptainer, is_pod; /* These kinds of container do not take Docker's options. */
};

struct system os_describe_system(struct arena *arena);

/* Whether this process is in a sandbox or a job, where it may see GPUs that it is not allowed to
 * use. */
static inline bool system_is_confined(const struct system *system)
{
    return system->flatpak || system->is_container || system->is_job;
}

/* Whether the container or the job has given this process a GPU. */
enum gpu_allocation {
    GPU_GIVEN,
    GPU_PERHAPS_GIVEN, /* Some GPUs of this kind are given, but their nodes do not show which. */
    GPU_WITHHELD,
};

struct gpu {
    struct adapter adapter;    /* This is all zeros for a GPU in a system on a chip. */
    const char *kernel_driver; /* This is "" if no driver is bound, and NULL on Windows. */
    bool is_accelerator;       /* Its PCI class is "accelerator", so it may not be a GPU. */
    enum gpu_allocation allocation;
    /* This is NULL if the GPU has no render node, or if its drivers do not use one. */
    const char *render_node;
    bool lacks_link; /* /dev/dri/by-path has links, but none for this GPU. */
};

typedef LIST(struct gpu) gpu_list;

gpu_list os_gpus(struct arena *arena, const struct system *system, adapter_list adapters);
/* Returns NULL if the module is not loaded, and "" if it reports no version. */
const char *os_kernel_module_version(struct arena *arena, const char *module);
/* Adds a problem for each vendors folder and each GPU device node that this user may not open. */
void os_check_permissions(struct arena *arena, problem_list *problems);
/* Whether this user may not read the file, or may not enter a directory on its path. */
bool os_access_is_denied(const char *path);

/* Whether os_make_own_folder would succeed. This function creates nothing. */
bool os_can_make_own_folder(struct arena *arena, const char *path);
/* Creates an empty temporary folder. Returns its path, or NULL. */
const char *os_make_scratch_folder(struct arena *arena);
/* Removes that folder and everything in it. */
void os_remove_scratch_folder(const char *path);
/* The environment variable that sets where the cache is. */
extern const char cache_variable[];

/* The file names by which programs load the loader, with the usual one first. NULL ends the
 * list. */
extern const char *const loader_names[];
/* Returns the paths that a program started from this shell would try for that name, in order.
 * Windows looks beside the executable first. If `executable` is NULL, it uses a program in the
 * current folder. */
string_list os_loader_copies(struct arena *arena, const char *name, const char *executable);
/* Returns advice on how to give clshim to a program that has its own loader or, if `program` is
 * NULL, to any other program. */
const char *os_loader_advice(struct arena *arena, const char *library_path, const char *program);

/* A change to an environment variable. */
struct variable_change {
    const char *name, *value; /* A NULL value unsets the variable. */
};

typedef LIST(struct variable_change) variable_change_list;

/* Changes the variable for this process and its children. */
void os_change_variable(struct arena *arena, struct variable_change change);
/* Returns the shell commands that make the changes, in backticks. On Windows, it gives them for
 * both cmd and PowerShell. */
const char *commands_to_change(struct arena *arena, variable_change_list changes);
/* Returns the shell command that removes a driver's registration. */
const char *command_to_unregister(struct arena *arena, const struct registration *registration);
/* Quotes the text, so that a shell reads it as one word. */
const char *shell_word(struct arena *arena, const char *text);

/* Returns the command, to be run on the host, that gives this Flatpak these options permanently. */
static inline const char *command_for_flatpak(struct arena *arena, const struct system *system,
                                              string_list options)
{
    const char *command = "flatpak override --user";
    FOR_EACH (option, options)
        command = text_format(arena, "%s %s", command, shell_word(arena, *option));
    return text_format(arena, "%s %s", command, shell_word(arena, system->flatpak));
}
