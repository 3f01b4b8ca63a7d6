#include "doctor/variable_commands.h"

#include "base/pattern.h"
#include "common/app.h"
#include "doctor/advice.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

#include <string.h>

/* The variables that a fix sets in the shell, and never in the config. `env` refuses LD_* and
 * CLSHIM_*. In place of OCL_ICD_FILENAMES, the config has [driver] sections. */
#define SHELL_ONLY_VARIABLES "LD_* CLSHIM_* OCL_ICD_FILENAMES"

static bool config_can_hold(struct arena *arena, const struct doctor *doctor,
                            struct variable_change change)
{
    return change.value && !doctor->system.flatpak && config_to_edit(arena) &&
           !any_pattern_matches(SHELL_ONLY_VARIABLES, change.name);
}

static const struct env_setting *setting_of(const struct doctor *doctor, const char *name)
{
    FOR_EACH (setting, doctor->listing->startup.settings.env)
        if (os_is_windows ? nocase_equal(setting->name, name) : strcmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

/* Returns the `env` line that takes effect for the variable, or NULL. */
static const struct setting_line *line_that_sets(const struct doctor *doctor, const char *name)
{
    const struct env_setting *setting = setting_of(doctor, name);
    FOR_EACH (line, doctor->listing->startup.settings.lines)
        if (setting && strcmp(line->origin, setting->origin) == 0)
            return line;
    return NULL;
}

/* Whether the variable was in the environment before this tool applied the config's `env` lines. */
static bool is_set_by_user(struct arena *arena, const struct doctor *doctor, const char *name)
{
    const struct env_setting *setting = setting_of(doctor, name);
    return setting ? setting->already_set : process_variable(arena, name) != NULL;
}

/* Returns the start of a clshim-set command; app may be NULL. On Windows the tool is named without
 * its path, because PowerShell treats a quoted path as a string. */
static const char *set_command(struct arena *arena, const char *app)
{
    const char *tool = "clshim-set";
    if (!os_is_windows && !find_command(arena, tool))
        tool = shell_word(arena, path_beside(arena, os_program_path(arena), tool));
    return app ? text_format(arena, "%s --app %s", tool, shell_word(arena, app)) : tool;
}

static const char *app_of(const struct setting_line *line)
{
    return line && line->section == SECTION_APP ? line->section_name : NULL;
}

/* A new value goes into the section that has the old value, which would otherwise override it. */
static const char *command_to_save(struct arena *arena, const struct doctor *doctor,
                                   struct variable_change change)
{
    const char *app = app_of(line_that_sets(doctor, change.name));
    return text_format(arena, "`%s env %s`", set_command(arena, app ? app : doctor->listing->app),
                       shell_word(arena, text_format(arena, "%s=%s", change.name, change.value)));
}

static const char *command_to_remove(struct arena *arena, const struct setting_line *line,
                                     const char *name)
{
    const char *file = config_to_edit(arena);
    bool is_in_system_config = !file || !nocase_starts_with(line->origin, file);
    return text_format(arena, "`%s%s%s --unset env %s`",
                       is_in_system_config && !os_is_windows ? "sudo " : "",
                       set_command(arena, app_of(line)), is_in_system_config ? " --system" : "",
                       shell_word(arena, name));
}

static const char *flatpak_command(struct arena *arena, const struct doctor *doctor,
                                   variable_change_list changes)
{
    string_list options = {0};
    FOR_EACH (change, changes)
        *LIST_ADD(arena, options) =
            change->value ? text_format(arena, "--env=%s=%s", change->name, change->value)
                          : text_format(arena, "--unset-env=%s", change->name);
    return text_format(arena, "`%s`", command_for_flatpak(arena, &doctor->system, options));
}

const char *commands_for(struct arena *arena, const struct doctor *doctor,
                         variable_change_list changes)
{
    string_list commands = {0};
    variable_change_list for_shell = {0};
    FOR_EACH (change, changes) {
        const struct setting_line *line = line_that_sets(doctor, change->name);
        if (config_can_hold(arena, doctor, *change)) {
            *LIST_ADD(arena, commands) = command_to_save(arena, doctor, *change);
        } else if (line && !change->value) {
            *LIST_ADD(arena, commands) = command_to_remove(arena, line, change->name);
        } else {
            *LIST_ADD(arena, for_shell) = *change;
            continue;
        }
        if (is_set_by_user(arena, doctor, change->name))
            *LIST_ADD(arena, for_shell) = (struct variable_change){change->name, NULL};
    }
    if (for_shell.count)
        *LIST_ADD(arena, commands) = doctor->system.flatpak
                                         ? flatpak_command(arena, doctor, for_shell)
                                         : commands_to_change(arena, for_shell);
    return text_join(arena, commands, " and ");
}

const char *note_on_environment(struct arena *arena, const struct doctor *doctor,
                                variable_change_list changes)
{
    string_list names = {0};
    FOR_EACH (change, changes)
        if (config_can_hold(arena, doctor, *change) && is_set_by_user(arena, doctor, change->name))
            *LIST_ADD(arena, names) = change->name;
    if (!names.count)
        return "";
    return text_format(
        arena,
        " Your environment wins over the config, so also remove %s from the profile or script that sets it.",
        text_join(arena, names, " and "));
}
