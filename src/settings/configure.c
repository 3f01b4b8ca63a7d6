#include "settings/configure.h"

#include "base/pattern.h"
#include "settings/log_output.h"
#include "settings/offload.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

#include <string.h>

static void apply_file(struct arena *arena, struct settings *settings, const struct host *host,
                       const char *path, enum key_set trusted)
{
    struct file_bytes file = os_read_file(arena, path, MAX_CONFIG_KIB);
    if (file.bytes)
        settings_apply_file(arena, settings, host,
                            &(struct config_file){path, file.bytes, file.size, trusted});
    else
        complain(arena, &(struct complaints){&settings->problems, .source = path},
                 "%s; this config is ignored", file.error);
}

static void apply_if_present(struct arena *arena, struct settings *settings,
                             const struct host *host, const char *path, enum key_set trusted)
{
    if (path && trusted && os_file_info(arena, path).type != PATH_MISSING)
        apply_file(arena, settings, host, path, trusted);
}

static void apply_files(struct arena *arena, struct settings *settings, const struct host *host,
                        const char *library_path)
{
    /* CLSHIM_CONFIG replaces the system's files only for the keys that the user may set. */
    enum key_set user_keys = settings_user_keys(settings);
    const char *chosen = settings_variable(arena, settings, host, "CLSHIM_CONFIG", ALL_KEYS);
    string_list system = os_system_configs(arena, library_path);
    FOR_EACH (path, system) {
        /* The system's main file and the files after it form one group; see file_group. */
        if (strcmp(*path, os_system_config(arena)) == 0)
            settings->file_group++;
        apply_if_present(arena, settings, host, *path, chosen ? ALL_KEYS & ~user_keys : ALL_KEYS);
    }
    settings->file_group++;
    if (!chosen)
        apply_if_present(arena, settings, host, os_user_config(arena), user_keys);
    else if (!nocase_equal(chosen, "none"))
        apply_file(arena, settings, host, chosen, user_keys);
}

/* Finds the nearest folder above the executable that contains conda-meta, and returns the prefix of
 * that conda environment. Returns NULL if there is none. */
static const char *conda_prefix_of(struct arena *arena, const char *executable)
{
    char *prefix = text_copy(arena, executable);
    for (size_t length; (length = (size_t)(text_file_name(prefix) - prefix)) > 1;) {
        prefix[length - 1] = '\0';
        const char *mark = path_join(arena, prefix, "conda-meta");
        if (os_file_info(arena, mark).type == PATH_FOLDER &&
            os_owner_is_trusted(arena, mark, executable))
            return os_is_windows ? path_join(arena, prefix, "Library") : prefix;
    }
    return NULL;
}

/* Adds the .icd folders of the program's conda environment and of PyOpenCL's wheel. OCL_ICD_VENDORS
 * and OPENCL_VENDOR_PATH replace these, as they replace the default folders. */
static void add_own_folders(struct arena *arena, struct settings *settings,
                            const struct program *program)
{
    if (settings->privilege != UNPRIVILEGED || settings->vendors || settings->vendor_path)
        return;
    const char *prefix = program->executable ? conda_prefix_of(arena, program->executable) : NULL;
    if (prefix)
        *LIST_ADD(arena, settings->own_folders) =
            (struct own_folder){path_join(arena, prefix, CONDA_VENDORS),
                                path_join(arena, prefix, os_is_windows ? "bin" : "lib")};
    const char *wheel =
        program->pyopencl_home ? path_join(arena, program->pyopencl_home, ".libs") : NULL;
    if (wheel)
        *LIST_ADD(arena, settings->own_folders) = (struct own_folder){wheel, wheel};
}

static void apply_env(struct arena *arena, struct settings *settings, enum env_action action)
{
    string_list variables = {0};
    FOR_EACH (setting, settings->env) {
        setting->already_set = os_has_variable(arena, setting->name);
        if (!setting->already_set)
            *LIST_ADD(arena, variables) =
                text_format(arena, "%s=%s", setting->name, setting->value);
    }
    if (action == SET_ENV)
        os_add_variables(arena, variables);
    settings->env_is_set = action == SET_ENV;
}

struct settings configure(struct arena *arena, struct program program, const char *library_path)
{
    return configure_with(arena, program, library_path, LEAVE_ENV);
}

struct settings configure_with(struct arena *arena, struct program program,
                               const char *library_path, enum env_action action)
{
    struct settings settings = settings_default(os_privilege(arena));
    struct host host = {program.names, os_list_separator, os_variable, ancestors_of_this_program};
    apply_files(arena, &settings, &host, library_path);
    /* `env` lines apply before the variables are read, so that clshim sees the same GPU masks and
     * DRI_PRIME as the drivers will. */
    apply_env(arena, &settings, action);
    settings_apply_variables(arena, &settings, &host);
    add_own_folders(arena, &settings, &program);
    settings.rules.gpu_preference = os_gpu_preference(arena, program.executable);
    if (settings_user_keys(&settings) & RULE_KEYS) {
        settings.rules.offload = offload_rule(arena);
        settings.rules.masks_set = makers_masked_by(os_environment(arena));
    }

    settings.program = text_join(arena, program.names, ", ");
    const char *name = program.script ? program.script : program.executable;
    settings.log.program = text_printable(arena, name ? text_file_name(name) : "?");
    log_connect(arena, &settings.log, settings.privilege);
    return settings;
}
