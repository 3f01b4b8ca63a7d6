#include "doctor/commands.h"

#include "base/pattern.h"
#include "common/app.h"
#include "doctor/advice.h"
#include "doctor/help.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

#include <string.h>

/* `env` refuses the first two. A driver is registered for good by a [driver] section, which the
 * fix offers beside OCL_ICD_FILENAMES. */
#define FOR_THE_SHELL "LD_* CLSHIM_* OCL_ICD_FILENAMES"

static bool config_can_hold(struct arena *arena, const struct lab *lab, struct change change)
{
    return change.value && !lab->system.flatpak && config_to_edit(arena) &&
           !is_among(arena, change.name, FOR_THE_SHELL);
}

static const struct env_setting *setting_of(const struct lab *lab, const char *name)
{
    FOR_EACH (setting, lab->listing->startup.settings.env)
        if (os_is_windows ? nocase_equal(setting->name, name) : strcmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

/* The strongest `env` line for the variable, or NULL. */
static const struct setting_line *line_that_sets(const struct lab *lab, const char *name)
{
    const struct env_setting *setting = setting_of(lab, name);
    FOR_EACH (line, lab->listing->startup.settings.lines)
        if (setting && strcmp(line->origin, setting->origin) == 0)
            return line;
    return NULL;
}

/* Whether the variable was in the environment before this tool set the config's. */
static bool is_set_by_user(struct arena *arena, const struct lab *lab, const char *name)
{
    const struct env_setting *setting = setting_of(lab, name);
    return setting ? setting->already_set : own_variable(arena, name) != NULL;
}

/* The start of a clshim-set command. app may be NULL. PowerShell takes a quoted path for a string,
 * so on Windows the tool goes by its name alone. */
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

/* A new value goes into the section that has the old one, which would otherwise overrule it. */
static const char *command_to_save(struct arena *arena, const struct lab *lab, struct change change)
{
    const char *app = app_of(line_that_sets(lab, change.name));
    return text_format(arena, "`%s env %s`", set_command(arena, app ? app : lab->listing->app),
                       shell_word(arena, text_format(arena, "%s=%s", change.name, change.value)));
}

static const char *command_to_remove(struct arena *arena, const struct setting_line *line,
                                     const char *name)
{
    const char *file = config_to_edit(arena);
    bool is_systems = !file || !nocase_starts_with(line->origin, file);
    return text_format(
        arena, "`%s%s%s --unset env %s`", is_systems && !os_is_windows ? "sudo " : "",
        set_command(arena, app_of(line)), is_systems ? " --system" : "", shell_word(arena, name));
}

static const char *flatpak_command(struct arena *arena, const struct lab *lab, change_list changes)
{
    string_list options = {0};
    FOR_EACH (change, changes)
        *LIST_ADD(arena, options) =
            change->value ? text_format(arena, "--env=%s=%s", change->name, change->value)
                          : text_format(arena, "--unset-env=%s", change->name);
    return text_format(arena, "`%s`", command_for_flatpak(arena, &lab->system, options));
}

const char *commands_for(struct arena *arena, const struct lab *lab, change_list changes)
{
    string_list commands = {0};
    change_list for_shell = {0};
    FOR_EACH (change, changes) {
        const struct setting_line *line = line_that_sets(lab, change->name);
        if (config_can_hold(arena, lab, *change)) {
            *LIST_ADD(arena, commands) = command_to_save(arena, lab, *change);
        } else if (line && !change->value) {
            *LIST_ADD(arena, commands) = command_to_remove(arena, line, change->name);
        } else {
            *LIST_ADD(arena, for_shell) = *change;
            continue;
        }
        if (is_set_by_user(arena, lab, change->name))
            *LIST_ADD(arena, for_shell) = (struct change){change->name, NULL};
    }
    if (for_shell.count)
        *LIST_ADD(arena, commands) = lab->system.flatpak ? flatpak_command(arena, lab, for_shell)
                                                         : commands_to_change(arena, for_shell);
    return text_join(arena, commands, " and ");
}

const char *note_on_environment(struct arena *arena, const struct lab *lab, change_list changes)
{
    string_list names = {0};
    FOR_EACH (change, changes)
        if (config_can_hold(arena, lab, *change) && is_set_by_user(arena, lab, change->name))
            *LIST_ADD(arena, names) = change->name;
    if (!names.count)
        return "";
    return text_format(
        arena,
        " Your environment wins over the config, so also remove %s from the profile or script that sets it.",
        text_join(arena, names, " and "));
}
