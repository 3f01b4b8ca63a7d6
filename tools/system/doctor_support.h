/* What the doctor must know of the system. */
#pragma once

#include "policy/inventory.h"
#include "policy/problem.h"

struct system {
    /* The one whose packages fit, and the command that takes a package's name; or both NULL. */
    const char *distribution, *install;
    const char *version;  /* NULL for a rolling release, or a derivative with numbers of its own */
    const char *codename; /* of the release that it is built on, or NULL */
    const char *flatpak;  /* the application that we run in, or NULL */
    bool is_container, is_job, is_wsl, is_snap;
    bool is_apptainer, is_pod; /* kinds of container that do not take Docker's options */
};

struct system os_describe_system(struct arena *arena);

/* Whether it may see GPUs that it was not given. */
static inline bool system_is_confined(const struct system *system)
{
    return system->flatpak || system->is_container || system->is_job;
}

enum gpu_share {
    GPU_GIVEN,
    GPU_PERHAPS_GIVEN, /* some of its kind are, and their nodes do not tell which */
    GPU_WITHHELD,
};

struct gpu {
    struct adapter adapter;    /* all zeros for one that is part of a system on a chip */
    const char *kernel_driver; /* "" if none is bound; NULL on Windows */
    bool is_accelerator;       /* by its PCI class, so it may be no GPU at all */
    enum gpu_share share;
    const char *render_node; /* that the kernel made for it, if its drivers use that; or NULL */
    bool lacks_link;         /* in /dev/dri/by-path, where others have one */
};

typedef LIST(struct gpu) gpu_list;

gpu_list os_gpus(struct arena *arena, const struct system *system, adapter_list adapters);
/* NULL if it is not loaded; "" if it tells none. */
const char *os_kernel_module_version(struct arena *arena, const char *module);
void os_check_permissions(struct arena *arena, problem_list *problems);
/* Whether this user is refused the file, or a directory on the way to it. */
bool os_is_closed(const char *path);

/* Whether os_make_own_folder would succeed. Makes nothing. */
bool os_could_own_folder(struct arena *arena, const char *path);
/* A new, empty one, or NULL; and its removal, with all that it has come to hold. */
const char *os_make_scratch_folder(struct arena *arena);
void os_remove_scratch_folder(const char *path);
/* The variable that moves the cache. */
extern const char cache_variable[];

/* The names by which programs ask for the loader, the usual one first. Ends with NULL. */
extern const char *const loader_names[];
/* The files that a program started here would try for that name, in order. Windows looks
 * beside the executable first; with NULL, a program in the current folder stands for it. */
string_list os_loader_copies(struct arena *arena, const char *name, const char *executable);
/* For a program that brings its own loader, or with NULL for any other. */
const char *os_loader_advice(struct arena *arena, const char *library_path, const char *program);

struct change {
    const char *name, *value; /* NULL unsets the variable */
};

typedef LIST(struct change) change_list;

/* For this process and those that it starts. */
void os_change_variable(struct arena *arena, struct change change);
/* What to type for them, in backticks; on Windows, for each of its two shells. */
const char *commands_to_change(struct arena *arena, change_list changes);
/* The command that takes a registration away. */
const char *command_to_unregister(struct arena *arena, const struct registration *registration);
/* The text as one word of a command. */
const char *shell_word(struct arena *arena, const char *text);

/* The host's command that starts our Flatpak with these options from now on. */
static inline const char *command_for_flatpak(struct arena *arena, const struct system *system,
                                              string_list options)
{
    const char *command = "flatpak override --user";
    FOR_EACH (option, options)
        command = text_format(arena, "%s %s", command, shell_word(arena, *option));
    return text_format(arena, "%s %s", command, shell_word(arena, system->flatpak));
}
