#include "doctor/doctor.h"

#include "base/pattern.h"
#include "os/checkup.h"
#include "os/process.h"
#include "os/system.h"

#include <string.h>

const char *config_to_edit(struct arena *arena)
{
    const char *chosen = os_variable(arena, "CLSHIM_CONFIG");
    if (!chosen)
        return os_user_config(arena);
    return text_equal(chosen, "none") ? NULL : chosen;
}

const char *advice_to_hide(struct arena *arena, const struct listing *listing,
                           const struct driver *driver)
{
    const struct rule *hide = &listing->settings.rules.hide;
    const char *list = unique_driver_selector(arena, &listing->survey.drivers, driver);
    if (hide->selectors.count)
        list = text_format(arena, "%s, %s", rule_text(arena, hide), list);
    const char *file = config_to_edit(arena);
    if (!file || (hide->origin && strcmp(hide->origin, "CLSHIM_HIDE") == 0))
        return text_format(arena, "run `%s`", command_to_set(arena, "CLSHIM_HIDE", list));
    if (hide->origin && text_starts_with(hide->origin, file))
        return text_format(arena, "change %s to `hide = %s`", hide->origin, list);
    return text_format(arena, "put `hide = %s` at the top of %s", list, file);
}
