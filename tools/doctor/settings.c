/* Settings that are well formed, but lead nowhere. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/help.h"
#include "doctor/mesa.h"
#include "doctor/remedies.h"
#include "os/files.h"
#include "os/library.h"
#include "policy/explain.h"

#include <string.h>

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

static const struct rule *rule_of(const struct startup *startup, const char *key)
{
    return strcmp(key, "prefer") == 0 ? &startup->settings.rules.prefer
                                      : &startup->settings.rules.only;
}

/* rusticl offers nothing until it is told to. NULL if its GPUs and its CPU do not meet the rule. */
static const char *fix_by_enabling_mesa(struct arena *arena, struct lab *lab, const char *key)
{
    const string_list choices[] = {mesa_words_for_gpus(arena, lab),
                                   text_split(arena, MESA_CPU_WORD, ",")};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct remedy remedy = remedy_to_enable(arena, lab, choices[i]);
        const struct startup *after = remedy.changes.count ? lab_try(arena, lab, remedy) : NULL;
        if (after && rule_is_met(after, rule_of(after, key)))
            return prescribe(arena, lab, remedy);
    }
    return NULL;
}

static void check_rule(struct arena *arena, struct listing *listing, struct lab *lab,
                       const char *key)
{
    const struct startup *startup = lab ? lab->now : &listing->startup;
    const struct rule *rule = rule_of(startup, key);
    if (rule_is_met(startup, rule))
        return;
    const char *fix = lab ? fix_by_enabling_mesa(arena, lab, key) : NULL;
    const char *cause =
        fix ? text_format(arena, " Mesa's %s has one, but %s does not name it.",
                          mesas_driver()->name, help_for(mesas_driver())->enabled_by)
            : unopened_drivers(arena, startup);
    problem_add(arena, &listing->problems, PROBLEM_UNMATCHED_RULE,
                text_format(arena, "%s: \"%s\" (%s) matches no visible device.%s", rule->origin,
                            key, rule_text(arena, rule), cause),
                fix ? fix : fix_for(arena, rule, listing->problems));
}

void check_rules(struct arena *arena, struct listing *listing, struct lab *lab)
{
    check_rule(arena, listing, lab, "prefer");
    check_rule(arena, listing, lab, "only");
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
