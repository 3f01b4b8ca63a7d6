#include "list/setting_states.h"

#include "base/pattern.h"
#include "os/process.h"
#include "policy/keys.h"

#include <string.h>

/* Whether an error made the library ignore the line. A list with one bad item still applies, unless
 * it is too long. */
static bool is_refused(const struct setting_line *line)
{
    bool is_list =
        word_list_has("prefer only hide search", line->key) || strcmp(line->key, ADDING_KEY) == 0;
    return line->complained && !(is_list && strlen(line->value) <= MAX_LIST_BYTES);
}

static struct shown_setting describe_default(const char *key)
{
    struct shown_setting shown = {key, "none", "the default", .state = LINE_DEFAULT};
    if (strcmp(key, "layer") == 0 || strcmp(key, "probe") == 0)
        shown.value = "on";
    if (strcmp(key, "sharing") == 0)
        shown.value = "auto";
    if (strcmp(key, "log") == 0)
        shown.value = "warn";
    return shown;
}

static struct shown_setting describe_line(struct arena *arena, const struct setting_line *line)
{
    struct shown_setting shown = {line->key, line->value, line->origin, .state = LINE_IN_FORCE};
    if (line->section != SECTION_TOP)
        shown.section = text_format(arena, "%s %s", line->section == SECTION_APP ? "app" : "driver",
                                    line->section_name);
    if (!line->applies)
        shown.state = line->matches ? LINE_OVERRIDDEN : LINE_FOR_OTHER_PROGRAM;
    else if (is_refused(line))
        shown.state = LINE_REFUSED;
    return shown;
}

/* The other loaders' tracing variables set the log level too, but they have no entry in
 * settings->lines. */
static void apply_tracing_variables(const struct settings *settings, struct shown_setting *log)
{
    if (settings->log.level == LOG_DEBUG && !nocase_equal(log->value, "debug"))
        *log = (struct shown_setting){log->key, "debug", "OCL_ICD_ENABLE_TRACE or OCL_ICD_DEBUG",
                                      .state = LINE_IN_FORCE};
}

/* Adds every line that sets the key. `driver` is the name of a [driver] section, or NULL for a key
 * that does not belong in one. */
static void explain_key(struct arena *arena, const struct settings *settings, const char *key,
                        const char *driver, shown_setting_list *all)
{
    shown_setting_list in_force = {0}, not_in_force = {0};
    for (size_t i = settings->lines.count; i > 0; i--) {
        const struct setting_line *line = &settings->lines.items[i - 1];
        if (strcmp(line->key, key) != 0 || (driver && !nocase_equal(line->section_name, driver)))
            continue;
        struct shown_setting shown = describe_line(arena, line);
        if (shown.state == LINE_IN_FORCE && in_force.count && strcmp(key, ADDING_KEY) != 0)
            shown.state = LINE_OVERRIDDEN;
        shown_setting_list *list = shown.state == LINE_IN_FORCE ? &in_force : &not_in_force;
        *LIST_ADD(arena, *list) = shown;
    }
    if (!in_force.count && !driver && strcmp(key, ADDING_KEY) != 0)
        *LIST_ADD(arena, in_force) = describe_default(key);
    FOR_EACH (shown, in_force) {
        if (strcmp(key, "log") == 0)
            apply_tracing_variables(settings, shown);
        *LIST_ADD(arena, *all) = *shown;
    }
    FOR_EACH (shown, not_in_force)
        *LIST_ADD(arena, *all) = *shown;
}

/* Adds the `env` lines. The line that sets a variable is in force, unless the environment already
 * had that variable. */
static void explain_env(struct arena *arena, const struct settings *settings,
                        shown_setting_list *all)
{
    for (size_t i = settings->lines.count; i > 0; i--) {
        const struct setting_line *line = &settings->lines.items[i - 1];
        if (strcmp(line->key, ENV_KEY) != 0)
            continue;
        struct shown_setting shown = describe_line(arena, line);
        if (shown.state == LINE_IN_FORCE)
            shown.state = LINE_OVERRIDDEN;
        FOR_EACH (setting, settings->env) {
            if (strcmp(setting->origin, line->origin) != 0)
                continue;
            if (setting->already_set) {
                const char *value = os_variable(arena, setting->name);
                *LIST_ADD(arena, *all) = (struct shown_setting){
                    ENV_KEY, text_format(arena, "%s=%s", setting->name, value ? value : ""),
                    setting->name, .state = LINE_IN_FORCE};
            } else {
                shown.state = LINE_IN_FORCE;
            }
        }
        *LIST_ADD(arena, *all) = shown;
    }
}

shown_setting_list settings_explained(struct arena *arena, const struct settings *settings)
{
    shown_setting_list all = {0};
    for (const struct key *key = keys; key < keys + KEY_COUNT; key++)
        if (strcmp(key->name, ENV_KEY) == 0)
            explain_env(arena, settings, &all);
        else if (key->variable)
            explain_key(arena, settings, key->name, NULL, &all);
    FOR_EACH (section, settings->drivers)
        for (const struct key *key = keys; key < keys + KEY_COUNT; key++)
            if (!key->variable)
                explain_key(arena, settings, key->name, section->name, &all);
    return all;
}

const char *line_state_word(enum line_state state)
{
    static const char *const words[LINE_STATE_COUNT] = {
        [LINE_IN_FORCE] = "in-force",
        [LINE_DEFAULT] = "default",
        [LINE_OVERRIDDEN] = "overridden",
        [LINE_REFUSED] = "refused",
        [LINE_FOR_OTHER_PROGRAM] = "other-program",
    };
    return words[state];
}
