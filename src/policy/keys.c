#include "policy/keys.h"

#include "base/pattern.h"
#include "policy/expand.h"

#include <string.h>

static void reject_value(struct arena *arena, struct assignment *to, const char *expected)
{
    complain(arena, to->complaints, "expected %s, not \"%.80s\"", expected, to->value);
}

static void assign_prefer(struct arena *arena, struct assignment *to)
{
    rule_parse(arena, RULE_PREFER, to->value, &to->settings->rules.prefer, to->complaints);
}

static void assign_only(struct arena *arena, struct assignment *to)
{
    rule_parse(arena, RULE_ONLY, to->value, &to->settings->rules.only, to->complaints);
}

static void assign_hide(struct arena *arena, struct assignment *to)
{
    rule_parse(arena, RULE_HIDE, to->value, &to->settings->rules.hide, to->complaints);
}

static void assign_also_hidden(struct arena *arena, struct assignment *to)
{
    struct rule rule = {0};
    rule_parse(arena, RULE_HIDE, to->value, &rule, to->complaints);
    FOR_EACH (selector, rule.selectors)
        *LIST_ADD(arena, to->settings->also_hidden.selectors) = *selector;
}

/* Resolves a relative path against the config file's folder, and not the current one. */
static const char *resolve_path(struct arena *arena, const struct assignment *to, const char *path)
{
    if (path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':'))
        return path;
    const char *file = to->complaints->source;
    return text_format(arena, "%.*s%s", (int)(text_file_name(file) - file), file, path);
}

static void assign_search(struct arena *arena, struct assignment *to)
{
    /* A section for another program is not expanded, since it may use variables that only that
     * program has. */
    if (!list_fits(arena, to->value, to->complaints) || to->for_another_program)
        return;
    bool in_file = to->complaints->line > 0;
    const char separators[] = {to->host->list_separator, in_file ? ',' : '\0', '\0'};
    string_list folders = text_split(arena, to->value, separators);
    to->settings->search = (string_list){0};
    FOR_EACH (folder, folders) {
        const char *path = in_file ? expand_value(arena, to, *folder) : *folder;
        if (path && !nocase_equal(path, "none"))
            *LIST_ADD(arena, to->settings->search) = in_file ? resolve_path(arena, to, path) : path;
    }
}

bool parse_switch(const char *text, bool *on)
{
    static const char *const pairs[][2] = {
        {"off", "on"}, {"false", "true"}, {"no", "yes"}, {"f", "t"}, {"0", "1"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (nocase_equal(text, pairs[i][0]) || nocase_equal(text, pairs[i][1])) {
            *on = nocase_equal(text, pairs[i][1]);
            return true;
        }
    }
    return false;
}

static void assign_probe(struct arena *arena, struct assignment *to)
{
    if (!parse_switch(to->value, &to->settings->probe))
        reject_value(arena, to, "on or off");
}

static void assign_layer(struct arena *arena, struct assignment *to)
{
    if (!parse_switch(to->value, &to->settings->layer))
        reject_value(arena, to, "on or off");
}

static void assign_sharing(struct arena *arena, struct assignment *to)
{
    static const char *const words[] = {
        [SHARING_AUTO] = "auto", [SHARING_FOLLOW] = "follow", [SHARING_OFF] = "off"};
    for (enum sharing sharing = SHARING_AUTO; sharing <= SHARING_OFF; sharing++) {
        if (nocase_equal(to->value, words[sharing])) {
            to->settings->sharing = sharing;
            return;
        }
    }
    reject_value(arena, to, "auto, follow or off");
}

static void assign_probe_timeout(struct arena *arena, struct assignment *to)
{
    enum { ONE_DAY = 86400 };
    const char *cursor = to->value;
    uint32_t milliseconds;
    if (nocase_equal(to->value, "none"))
        to->settings->probe_timeout_ms = 0;
    else if (text_read_decimal(&cursor, ONE_DAY, &milliseconds) && !*cursor && milliseconds)
        to->settings->probe_timeout_ms = milliseconds;
    else
        reject_value(arena, to, "seconds from 0.001 to 86400, or none");
}

static void assign_log(struct arena *arena, struct assignment *to)
{
    static const char *const levels[] = {
        [LOG_OFF] = "off", [LOG_WARN] = "warn", [LOG_INFO] = "info", [LOG_DEBUG] = "debug"};
    for (enum log_level level = LOG_OFF; level <= LOG_DEBUG; level++) {
        if (nocase_equal(to->value, levels[level])) {
            to->settings->log.level = level;
            return;
        }
    }
    reject_value(arena, to, "off, warn, info or debug");
}

/* A privileged process ignores this key from any source, since a user could choose where root
 * writes. */
static void assign_log_file(struct arena *arena, struct assignment *to)
{
    if (to->for_another_program || to->settings->privilege != UNPRIVILEGED)
        return;
    bool in_file = to->complaints->line > 0;
    const char *path = in_file ? expand_value(arena, to, to->value) : to->value;
    if (path && !*path)
        reject_value(arena, to, "a file, or none");
    else if (path && nocase_equal(path, "none"))
        to->settings->log.file = NULL;
    else if (path)
        to->settings->log.file = in_file ? resolve_path(arena, to, path) : path;
}

const char *env_name(struct arena *arena, const char *value)
{
    return text_trim(text_format(arena, "%.*s", (int)strcspn(value, "="), value));
}

const char *key_subject(struct arena *arena, const char *key, const char *value)
{
    return strcmp(key, ENV_KEY) == 0 ? text_format(arena, "%s %s", key, env_name(arena, value))
                                     : key;
}

/* Whether `env` may set this variable. If it may not, the problem is reported. */
static bool check_env_name(struct arena *arena, struct assignment *to, const char *name)
{
    static const char allowed[] = "0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    if (!*name || name[strspn(name, allowed)] || (*name >= '0' && *name <= '9'))
        complain(arena, to->complaints,
                 "\"%.80s\" is not a variable's name, which has letters, digits and _, and "
                 "does not start with a digit",
                 name);
    else if (nocase_starts_with(name, "LD_"))
        complain(arena, to->complaints,
                 "%.80s is refused, since the dynamic linker reads it before clshim starts", name);
    else if (nocase_starts_with(name, "CLSHIM_"))
        complain(arena, to->complaints, "%.80s is refused; use the setting's own key", name);
    else
        return true;
    return false;
}

static void assign_env(struct arena *arena, struct assignment *to)
{
    enum { MOST_VARIABLES = 512 };
    const char *equals = strchr(to->value, '='), *name = env_name(arena, to->value);
    if (!equals) {
        reject_value(arena, to, "NAME=VALUE");
        return;
    }
    /* A section for another program is not expanded, since it may use variables that only that
     * program has. */
    if (!check_env_name(arena, to, name) || to->for_another_program)
        return;
    const char *value =
        expand_value(arena, to, text_unquote(text_trim(text_copy(arena, equals + 1))));
    if (!value)
        return;
    struct env_setting setting = {name, value,
                                  .origin = complaints_location(arena, to->complaints)};
    FOR_EACH (earlier, to->settings->env) {
        if (strcmp(earlier->name, name) == 0) {
            *earlier = setting;
            return;
        }
    }
    if (to->settings->env.count < MOST_VARIABLES)
        *LIST_ADD(arena, to->settings->env) = setting;
    else
        complain(arena, to->complaints, "more than %d variables", MOST_VARIABLES);
}

static void assign_enabled(struct arena *arena, struct assignment *to)
{
    bool enabled;
    if (!parse_switch(to->value, &enabled)) {
        reject_value(arena, to, "yes or no");
        return;
    }
    to->driver->disabled = !enabled;
    to->driver->enabled_origin = complaints_location(arena, to->complaints);
    to->driver->enabled_file_number = to->settings->files.count;
}

static void assign_library(struct arena *arena, struct assignment *to)
{
    const char *library = expand_value(arena, to, to->value);
    to->driver->meant_to_add = true;
    if (library && !*library) {
        reject_value(arena, to, "a library");
    } else if (library) {
        to->driver->library = strpbrk(library, "/\\") ? resolve_path(arena, to, library) : library;
        to->driver->library_origin = complaints_location(arena, to->complaints);
    }
}

static void assign_priority(struct arena *arena, struct assignment *to)
{
    bool negative = *to->value == '-';
    uint32_t size;
    if (!text_to_number(to->value + (negative || *to->value == '+'), 10, INT32_MAX, &size)) {
        reject_value(arena, to, "a whole number");
        return;
    }
    to->driver->priority = negative ? -(int)size : (int)size;
    to->driver->priority_origin = complaints_location(arena, to->complaints);
    to->driver->precedence = ++to->settings->priorities_set;
}

const struct key keys[KEY_COUNT] = {
    {"prefer", "CLSHIM_PREFER", RULE_KEYS, assign_prefer},
    {"only", "CLSHIM_ONLY", RULE_KEYS, assign_only},
    {"hide", "CLSHIM_HIDE", RULE_KEYS, assign_hide},
    {ADDING_KEY, "", RULE_KEYS, assign_also_hidden},
    {"sharing", "CLSHIM_SHARING", RULE_KEYS, assign_sharing},
    {"layer", "CLSHIM_LAYER", RULE_KEYS, assign_layer},
    {"log", "CLSHIM_LOG", RULE_KEYS, assign_log},
    {"log_file", "CLSHIM_LOG_FILE", LOADING_KEYS, assign_log_file},
    {"search", "CLSHIM_SEARCH", LOADING_KEYS, assign_search},
    {"probe", "CLSHIM_PROBE", LOADING_KEYS, assign_probe},
    {"probe_timeout", "CLSHIM_PROBE_TIMEOUT", LOADING_KEYS, assign_probe_timeout},
    {ENV_KEY, "", LOADING_KEYS, assign_env},
    {"library", NULL, LOADING_KEYS, assign_library},
    {"priority", NULL, LOADING_KEYS, assign_priority},
    {"enabled", NULL, LOADING_KEYS, assign_enabled},
};

void key_assign(struct arena *arena, const struct key *key, struct assignment *to,
                const struct config *config)
{
    /* A line for another program is parsed too, so that its mistakes are reported before that
     * program runs. */
    struct settings *settings = to->settings, discarded = settings_default(settings->privilege);
    bool applies = !to->for_another_program && !to->outranked;
    size_t complaints = to->complaints->count;
    to->settings = applies ? settings : &discarded;
    key->assign(arena, to);
    *LIST_ADD(arena, settings->lines) =
        (struct setting_line){key->name,
                              to->value,
                              complaints_location(arena, to->complaints),
                              config ? config->section : SECTION_TOP,
                              config ? config->section_name : "",
                              applies,
                              to->complaints->count > complaints,
                              !to->for_another_program,
                              to->inherited_from};
}
