/* Reports settings that are valid, but match no device or name no file. */
#include "doctor/checks.h"

#include "doctor/advice.h"
#include "doctor/driver_info.h"
#include "doctor/fixes.h"
#include "doctor/rusticl.h"
#include "os/files.h"
#include "policy/explain.h"

#include <string.h>

/* Returns a sentence for each driver that `hide` kept from being opened. A rule that matches
 * nothing may mean one of that driver's devices. */
static const char *note_on_excluded_drivers(struct arena *arena, const struct startup *startup)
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

static const char *fix_for(struct arena *arena, const struct rule *rule,
                           const struct listing *listing)
{
    if (findings_may_cost_devices(listing))
        return "Keep the rule until the problems above are fixed, since they may be why its device is missing.";
    const char *fix =
        text_format(arena, "Remove %s, or change it to a selector that `clshim-list` then shows.",
                    rule->origin);
    return with_note_on_ignored_settings(arena, listing, fix);
}

static const struct rule *rule_of(const struct startup *startup, const char *key)
{
    return strcmp(key, "prefer") == 0 ? &startup->settings.rules.prefer
                                      : &startup->settings.rules.only;
}

/* rusticl offers only the devices that RUSTICL_ENABLE allows. Returns NULL if neither its GPUs nor
 * its CPU device meet the rule. */
static const char *fix_by_enabling_mesa(struct arena *arena, struct doctor *doctor, const char *key)
{
    const string_list choices[] = {mesa_drivers_for_gpus(arena, doctor),
                                   text_split(arena, MESA_CPU_DRIVER, ",")};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct fix proposal = fix_to_enable_mesa(arena, doctor, choices[i]);
        const struct startup *after =
            proposal.changes.count ? try_fix(arena, doctor, proposal) : NULL;
        if (after && rule_is_met(after, rule_of(after, key)))
            return recommend_fix(arena, doctor, proposal);
    }
    return NULL;
}

static void check_rule(struct arena *arena, struct doctor *doctor, const char *key)
{
    struct listing *listing = doctor->listing;
    const struct startup *startup = doctor->current;
    const struct rule *rule = rule_of(startup, key);
    if (rule_is_met(startup, rule))
        return;
    const char *fix = doctor->is_full_run ? fix_by_enabling_mesa(arena, doctor, key) : NULL;
    const char *cause = fix ? text_format(arena, " Mesa's %s has one, but %s does not name it.",
                                          rusticl_driver()->name, rusticl_driver()->enabled_by)
                            : note_on_excluded_drivers(arena, startup);
    add_finding(arena, listing, PROBLEM_UNMATCHED_RULE,
                text_format(arena, "%s: \"%s\" (%s) matches no visible device.%s", rule->origin,
                            key, rule_text(arena, rule), cause),
                fix ? fix : fix_for(arena, rule, listing));
}

void check_rules(struct arena *arena, struct doctor *doctor)
{
    check_rule(arena, doctor, "prefer");
    check_rule(arena, doctor, "only");
}

void check_search_folders(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    FOR_EACH (folder, listing->startup.settings.search)
        if (os_file_info(arena, *folder).type != PATH_FOLDER)
            add_finding(arena, listing, PROBLEM_BAD_CONFIG,
                        text_format(arena,
                                    "The directory %s, to be searched for drivers, does not exist.",
                                    *folder),
                        "Correct it, or take it out of CLSHIM_SEARCH or the config's `search`.");
}
