#include "list/setting_states.h"

#include "base/pattern.h"
#include "os/process.h"
#include "policy/keys.h"

#include <string.h>

/* A list that has a bad item applies all the same. */
static bool is_refused(const struct setting_line *line)
{
    bool is_list =
        word_list_has("prefer only hide search", line->key) || strcmp(line->key, ADDING_KEY) == 0;
    return line->complained && !(is_list && strlen(line->value) <= MAX_LIST_BYTES);
}

static struct standing default_of(const char *key)
{
    struct standing standing = {key, "none", "the default", .state = LINE_DEFAULT};
    if (strcmp(key, "layer") == 0 || strcmp(key, "probe") == 0)
        standing.value = "on";
    if (strcmp(key, "sharing") == 0)
        standing.value = "auto";
    if (strcmp(key, "log") == 0)
        standing.value = "warn";
    return standing;
}

static struct standing standing_of(struct arena *arena, const struct setting_line *line)
{
    struct standing standing = {line->key, line->value, line->origin, .state = LINE_IN_FORCE};
    if (line->section != SECTION_TOP)
        standing.section = text_format(
            arena, "%s %s", line->section == SECTION_APP ? "app" : "driver", line->section_name);
    if (!line->applies)
        standing.state = line->matches ? LINE_OVERRIDDEN : LINE_FOR_ANOTHER;
    else if (is_refused(line))
        standing.state = LINE_REFUSED;
    return standing;
}

/* The other loaders' switches set the level too, and leave no line. */
static void heed_tracing(const struct settings *settings, struct standing *log)
{
    if (settings->log.level == LOG_DEBUG && !nocase_equal(log->value, "debug"))
        *log = (struct standing){log->key, "debug", "OCL_ICD_ENABLE_TRACE or OCL_ICD_DEBUG",
                                 .state = LINE_IN_FORCE};
}

/* driver is the name of a [driver] section, or NULL for a key that belongs in none. */
static void explain_key(struct arena *arena, const struct settings *settings, const char *key,
                        const char *driver, standing_list *all)
{
    standing_list in_force = {0}, rest = {0};
    for (size_t i = settings->lines.count; i > 0; i--) {
        const struct setting_line *line = &settings->lines.items[i - 1];
        if (strcmp(line->key, key) != 0 || (driver && !nocase_equal(line->section_name, driver)))
            continue;
        struct standing standing = standing_of(arena, line);
        if (standing.state == LINE_IN_FORCE && in_force.count && strcmp(key, ADDING_KEY) != 0)
            standing.state = LINE_OVERRIDDEN;
        standing_list *list = standing.state == LINE_IN_FORCE ? &in_force : &rest;
        *LIST_ADD(arena, *list) = standing;
    }
    if (!in_force.count && !driver && strcmp(key, ADDING_KEY) != 0)
        *LIST_ADD(arena, in_force) = default_of(key);
    FOR_EACH (standing, in_force) {
        if (strcmp(key, "log") == 0)
            heed_tracing(settings, standing);
        *LIST_ADD(arena, *all) = *standing;
    }
    FOR_EACH (standing, rest)
        *LIST_ADD(arena, *all) = *standing;
}

/* The line that gives a variable is in force, unless the environment had that variable already. */
static void explain_env(struct arena *arena, const struct settings *settings, standing_list *all)
{
    for (size_t i = settings->lines.count; i > 0; i--) {
        const struct setting_line *line = &settings->lines.items[i - 1];
        if (strcmp(line->key, ENV_KEY) != 0)
            continue;
        struct standing standing = standing_of(arena, line);
        if (standing.state == LINE_IN_FORCE)
            standing.state = LINE_OVERRIDDEN;
        FOR_EACH (setting, settings->env) {
            if (strcmp(setting->origin, line->origin) != 0)
                continue;
            if (setting->already_set) {
                const char *value = os_variable(arena, setting->name);
                *LIST_ADD(arena, *all) = (struct standing){
                    ENV_KEY, text_format(arena, "%s=%s", setting->name, value ? value : ""),
                    setting->name, .state = LINE_IN_FORCE};
            } else {
                standing.state = LINE_IN_FORCE;
            }
        }
        *LIST_ADD(arena, *all) = standing;
    }
}

standing_list settings_explained(struct arena *arena, const struct settings *settings)
{
    standing_list all = {0};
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
        [LINE_IN_FORCE] = "in-force",         [LINE_DEFAULT] = "default",
        [LINE_OVERRIDDEN] = "overridden",     [LINE_REFUSED] = "refused",
        [LINE_FOR_ANOTHER] = "other-program",
    };
    return words[state];
}
