#include "doctor/advice.h"

#include "base/pattern.h"
#include "common/driver_output.h"
#include "os/process.h"
#include "os/store.h"
#include "os/system.h"
#include "system/doctor_support.h"

#include <string.h>

/* The most selectors that one piece of advice lists, so that it stays readable. */
enum { MOST_IN_ADVICE = 8 };

const char *config_to_edit(struct arena *arena)
{
    const char *chosen = os_variable(arena, "CLSHIM_CONFIG");
    if (!chosen)
        return os_user_config(arena);
    return nocase_equal(chosen, "none") ? NULL : chosen;
}

const char *advice_to_set_rule(struct arena *arena, const struct rule *rule, const char *key,
                               const char *variable, const char *list)
{
    const char *file = config_to_edit(arena);
    if (!file || os_variable(arena, variable))
        return text_format(
            arena, "run %s",
            commands_to_change(arena, (variable_change_list){
                                          &(struct variable_change){variable, list}, .count = 1}));
    if (rule->origin && nocase_starts_with(rule->origin, file))
        return text_format(arena, "change %s to `%s = %s`", rule->origin, key, list);
    return text_format(arena, "put `%s = %s` at the top of %s", key, list, file);
}

/* The suggested list names every faulty driver, so that following one fix never undoes another. */
const char *advice_to_hide(struct arena *arena, const struct startup *startup,
                           const struct driver *driver)
{
    const struct rule *hide = &startup->settings.rules.hide;
    string_list selectors = {0};
    FOR_EACH (selector, hide->selectors)
        *LIST_ADD(arena, selectors) = selector->text;
    FOR_EACH (other, startup->drivers)
        if (other == driver || (driver_has_fault(other) && selectors.count < MOST_IN_ADVICE))
            *LIST_ADD(arena, selectors) = unique_driver_selector(arena, &startup->drivers, other);
    return advice_to_set_rule(arena, hide, "hide", "CLSHIM_HIDE",
                              text_join(arena, selectors, ", "));
}

const char *quote_driver_output(struct arena *arena, const struct startup *startup,
                                const struct driver *driver)
{
    struct buffer quote = {0};
    const char *line = driver_output(arena, startup, driver);
    for (size_t length; (length = strcspn(line, "\n")); line += length + (line[length] != '\0'))
        buffer_format(arena, &quote, "%s\"%.*s\"", quote.size ? " / " : "", (int)length, line);
    return quote.size ? text_format(arena, " It printed: %s.", quote.bytes) : "";
}

bool rule_is_met(const struct startup *startup, const struct rule *rule)
{
    FOR_EACH (ranked, startup->ranking.devices)
        if (rule == &startup->settings.rules.prefer ? ranked->preferred_by : ranked->kept_by)
            return true;
    return !rule->selectors.count;
}

bool rules_tell_apart(const struct ranked_device *a, const struct ranked_device *b)
{
    return a->prefer_position != b->prefer_position || a->only_position != b->only_position ||
           a->candidate.driver->priority != b->candidate.driver->priority;
}

bool can_keep_cache(struct arena *arena)
{
    string_list folders = os_cache_folders(arena);
    FOR_EACH (folder, folders)
        if (os_can_make_own_folder(arena, *folder))
            return true;
    return false;
}
