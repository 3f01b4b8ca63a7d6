#include "set/config_file.h"

#include "base/pattern.h"
#include "base/utf16.h"
#include "common/app.h"
#include "settings/configure.h"
#include "os/files.h"
#include "os/process.h"
#include "system/file_update.h"
#include "os/system.h"

#include <string.h>

static const char *variable(struct arena *arena, const char *name)
{
    struct settings settings = settings_default(UNPRIVILEGED);
    return settings_variable(arena, &settings, &(struct host){.variable = os_variable}, name,
                             ALL_KEYS);
}

/* Returns the file for --system. On Windows, only this copy of clshim reads the file beside this
 * tool. Every copy reads the machine's file, which is the last in the list. */
static const char *file_for_all_users(struct arena *arena)
{
    string_list files = os_system_configs(arena, NULL);
    return os_is_windows && files.count ? files.items[files.count - 1] : os_system_config(arena);
}

const char *file_to_change(struct arena *arena, bool system)
{
    if (system)
        return file_for_all_users(arena);
    const char *chosen = variable(arena, "CLSHIM_CONFIG");
    return chosen && !nocase_equal(chosen, "none") ? chosen : os_user_config(arena);
}

static struct edit edit_and_save(struct arena *arena, struct file_update *update, const char *path,
                                 const struct setting *setting)
{
    struct file_bytes file = os_read_file(arena, path, MAX_CONFIG_KIB);
    if (!file.bytes)
        return (struct edit){.error = file.error};
    struct buffer before = {.bytes = file.bytes, .size = file.size};
    struct edit edit = edit_config(arena, before, setting);
    if (edit.error)
        return edit;
    if (edit.text.size > (size_t)MAX_CONFIG_KIB * 1024)
        edit.error =
            text_format(arena, "it would be %s", file_too_large(arena, MAX_CONFIG_KIB).error);
    else if (edit.text.size != before.size ||
             memcmp(edit.text.bytes, before.bytes, before.size) != 0)
        edit.error = file_update_save(arena, update, before, edit.text);
    return edit;
}

struct edit change_file(struct arena *arena, const char *path, bool system,
                        const struct setting *setting)
{
    enum path_type type = os_file_info(arena, path).type;
    if (type == PATH_FOLDER || type == PATH_OTHER)
        return (struct edit){.error = "not a regular file"};
    if (type == PATH_MISSING && !setting->value)
        return (struct edit){.old_value = NULL};
    const char *error = NULL;
    struct file_update *update = file_update_begin(arena, path, system, &error);
    if (!update)
        return (struct edit){.error = error};
    struct edit edit = edit_and_save(arena, update, path, setting);
    file_update_end(update);
    return edit;
}

static bool may_apply_to(struct arena *arena, const struct config *config, const char *app)
{
    if (config->section != SECTION_APP || !app)
        return config->section == SECTION_APP || config->section == SECTION_TOP;
    return section_matches(arena, config->section_name, program_named(arena, app).names);
}

/* Adds a note for each line after `line` in the file that overrides the setting. `same_owner` means
 * that the file is, like the changed one, the system's or the user's. Between such files, a
 * top-level line does not override an [app] section. */
static void note_overriding_lines(struct arena *arena, string_list *notes, const char *path,
                                  unsigned line, const struct setting *setting, bool same_owner)
{
    struct file_bytes file = os_read_file(arena, path, MAX_CONFIG_KIB);
    if (!file.bytes)
        return;
    struct buffer text = utf16_lines_to_utf8(arena, file.bytes, file.size);
    struct config config;
    if (!config_open(&config, text.bytes, text.size))
        return;
    while (config_next(&config)) {
        if (config.error || config.lines.number <= line ||
            !setting_is_set_by(arena, setting, &config) ||
            !may_apply_to(arena, &config, setting->app) ||
            (same_owner && setting->app && config.section == SECTION_TOP))
            continue;
        const char *scope = config.section == SECTION_APP
                                ? text_format(arena, " for [app %s]", config.section_name)
                                : "";
        *LIST_ADD(arena, *notes) =
            text_format(arena, "%s:%u overrides this%s, with %s = %s", path, config.lines.number,
                        scope, setting->key->name, config.value);
    }
}

/* Adds the notes for the files that are read after the system's main config. */
static void note_overriding_files(struct arena *arena, string_list *notes,
                                  const struct setting *setting)
{
    string_list files = os_system_configs(arena, NULL);
    FOR_EACH (file, files)
        if (!os_is_windows && strcmp(*file, os_system_config(arena)) != 0)
            note_overriding_lines(arena, notes, *file, 0, setting, true);
    const char *users_file = os_user_config(arena);
    if (users_file)
        note_overriding_lines(arena, notes, users_file, 0, setting, false);
}

string_list find_overrides(struct arena *arena, const char *path, bool system,
                           const struct setting *setting, unsigned line)
{
    string_list notes = {0};
    const char *chosen = variable(arena, "CLSHIM_CONFIG");
    if (chosen && strcmp(chosen, path) != 0)
        *LIST_ADD(arena, notes) = text_format(
            arena, "CLSHIM_CONFIG=%s overrides this: while it is set, the file is not read",
            chosen);
    if (setting_adds(setting))
        return notes;
    note_overriding_lines(arena, &notes, path, line, setting, true);
    if (system && !chosen)
        note_overriding_files(arena, &notes, setting);
    const char *name = setting->variable ? setting->variable : setting->key->variable;
    const char *value = variable(arena, name);
    if (value || (setting->variable && os_has_variable(arena, name)))
        *LIST_ADD(arena, notes) =
            text_format(arena, "%s=%s overrides this while it is set", name, value ? value : "");
    return notes;
}
