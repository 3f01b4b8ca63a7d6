/* Settings that are well formed, but lead nowhere. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "os/files.h"
#include "os/library.h"
#include "policy/explain.h"

/* The device that a rule misses may belong to one of these. */
static const char *unopened_drivers(struct arena *arena, const struct startup *startup)
{
    const char *text = "";
    FOR_EACH (driver, startup->drivers) {
        struct ranked_device why;
        rules_exclude(&startup->settings.rules, (struct candidate){.driver = driver}, &why);
        if (driver->facts.status == DRIVER_EXCLUDED && why.visibility != HIDDEN_BY_ONLY)
            text = text_format(arena, "%s Driver %s is not opened: %s.", text,
                               driver_label(arena, driver), driver->facts.reason);
    }
    return text;
}

static const char *fix_for(struct arena *arena, const struct rule *rule, problem_list earlier)
{
    FOR_EACH (problem, earlier)
        if (problem_costs_devices(problem->code))
            return "Keep the rule until the problems above are mended, since they may cost it its device.";
    return text_format(arena,
                       "Remove %s, or change it to a selector that `clshim-list` then shows.",
                       rule->origin);
}

static void check_rule(struct arena *arena, const struct startup *startup, const char *key,
                       const struct rule *rule, problem_list *problems)
{
    FOR_EACH (ranked, startup->ranking.devices)
        if (rule == &startup->settings.rules.prefer ? ranked->preferred_by : ranked->kept_by)
            return;
    if (rule->selectors.count)
        problem_add(arena, problems, PROBLEM_UNMATCHED_RULE,
                    text_format(arena, "%s: \"%s\" (%s) matches no visible device.%s", rule->origin,
                                key, rule_text(arena, rule), unopened_drivers(arena, startup)),
                    fix_for(arena, rule, *problems));
}

void check_rules(struct arena *arena, const struct startup *startup, problem_list *problems)
{
    check_rule(arena, startup, "prefer", &startup->settings.rules.prefer, problems);
    check_rule(arena, startup, "only", &startup->settings.rules.only, problems);
}

void check_named_paths(struct arena *arena, struct listing *listing)
{
    FOR_EACH (folder, listing->startup.settings.search)
        if (os_file_info(arena, *folder).type != PATH_FOLDER)
            problem_add(arena, &listing->problems, PROBLEM_BAD_CONFIG,
                        text_format(arena,
                                    "The directory %s, to be searched for drivers, does not exist.",
                                    *folder),
                        "Correct it, or take it out of CLSHIM_SEARCH or the config's `search`.");
    FOR_EACH (layer, listing->startup.settings.layers)
        if (!library_locate(arena, *layer))
            problem_add(arena, &listing->problems, PROBLEM_MISSING_LIBRARY,
                        text_format(arena, "The layer %s is not found.", *layer),
                        "Correct it, or take it out of OPENCL_LAYERS.");
}
