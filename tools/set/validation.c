#include "set/validation.h"

#include "base/pattern.h"
#include "os/process.h"

#include <string.h>

const char *find_key(struct arena *arena, const char *name, const struct key **key)
{
    string_list names = {0};
    for (*key = keys; *key < keys + KEY_COUNT; ++*key) {
        if (nocase_equal(name, (*key)->name))
            return (*key)->variable ? NULL
                                    : text_format(arena,
                                                  "\"%s\" belongs in a [driver NAME] section; "
                                                  "edit the config file to set it",
                                                  name);
        if ((*key)->variable && strcmp((*key)->name, ADDING_KEY) != 0)
            *LIST_ADD(arena, names) = (*key)->name;
    }
    return text_format(arena, "unknown key \"%s\"; the keys are %s", name,
                       text_join(arena, names, ", "));
}

/* Makes every variable appear to be set, since a program may have variables that this tool
 * lacks. */
static const char *any_variable(struct arena *arena, const char *name)
{
    (void)arena;
    return name;
}

/* Passes the value to the library's own parser, and returns the first error, or NULL. */
static const char *check_value(struct arena *arena, const struct setting *setting)
{
    struct settings settings = settings_default(UNPRIVILEGED);
    struct host host = {.list_separator = os_list_separator,
                        .variable = setting->app ? any_variable : os_variable};
    struct complaints complaints = {&settings.problems, .source = "", .line = 1};
    setting->key->assign(
        arena, &(struct assignment){&settings, &host, &complaints, .value = setting->value});
    if (!settings.problems.count)
        return NULL;
    size_t location = strlen(complaints_location(arena, &complaints));
    return text_format(arena, "%s%s", setting_text(arena, setting, NULL),
                       settings.problems.items[0].message + location);
}

const char *check_setting(struct arena *arena, const struct setting *setting)
{
    const char *const texts[] = {setting->app, setting->value};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && strcmp(texts[i], text_printable(arena, texts[i])) != 0)
            return text_format(arena, "\"%s\" is not one line of printable UTF-8", texts[i]);
    if (!setting->value)
        return NULL;
    if (!*setting->value)
        return text_format(arena, "the value is empty; --unset %s removes the setting",
                           setting_text(arena, setting, NULL));
    const char *error = check_value(arena, setting);
    struct buffer empty = {.bytes = text_copy(arena, "")};
    return error ? error : edit_config(arena, empty, setting).error;
}
