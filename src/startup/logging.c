#include "startup/logging.h"

#include "os/files.h"
#include "os/system.h"
#include "policy/explain.h"
#include "policy/unique.h"

#include <string.h>

void log_problems(struct arena *arena, const struct log *log, problem_list problems)
{
    FOR_EACH (problem, problems)
        log_line(arena, log, problem->code == PROBLEM_BAD_CONFIG ? LOG_WARN : LOG_INFO, "%s",
                 problem->message);
}

static void log_sections(struct arena *arena, const struct settings *settings)
{
    const char *last_unmatched = "";
    FOR_EACH (line, settings->lines) {
        if (line->section != SECTION_APP)
            continue;
        const struct ancestor *ancestor = line->inherited_from;
        if (line->applies)
            log_fact(arena, &settings->log, TAG_SECTION, "section %s",
                     "[app %s] applies%s: %s = %s (%s)", line->section_name,
                     ancestor ? text_format(arena, ", from process %lu (%s)", ancestor->id,
                                            text_join(arena, ancestor->names, ", "))
                              : "",
                     line->key, line->value, line->origin);
        if (!line->matches && strcmp(line->section_name, last_unmatched) != 0) {
            log_fact(arena, &settings->log, TAG_SECTION, "section %s",
                     "[app %s] names neither this program nor one that started it",
                     line->section_name);
            last_unmatched = line->section_name;
        }
    }
}

static void log_env(struct arena *arena, const struct settings *settings)
{
    const struct log *log = &settings->log;
    FOR_EACH (setting, settings->env) {
        if (setting->already_set)
            log_fact(arena, log, TAG_ENV, "env %s", "%s is already set, so %s does not change it",
                     setting->name, setting->origin);
        else if (settings->env_is_set)
            log_fact(arena, log, TAG_ENV, "env %s", "%s=%s is set by %s", setting->name,
                     setting->value, setting->origin);
        else if (settings->layer)
            log_line(arena, log, LOG_WARN,
                     "%s: env %s is not set, since this program's own loader opens the drivers "
                     "before clshim's layer starts; set the variable before starting the program",
                     setting->origin, setting->name);
    }
}

void log_settings(struct arena *arena, const struct settings *settings)
{
    const struct log *log = &settings->log;
    log_fact(arena, log, TAG_NAMES, "the program's names for [app] are %s", "%s",
             settings->program);
    FOR_EACH (file, settings->files)
        log_fact(arena, log, TAG_CONFIG, "config %s is read", "%s", *file);
    if (log->level >= LOG_INFO)
        log_sections(arena, settings);
    log_env(arena, settings);
    if (settings->rank_variable)
        log_fact(arena, log, TAG_RANK, "the local rank is %s", "%u, from %s",
                 (unsigned)settings->rules.local_rank, settings->rank_variable);
    log_problems(arena, log, settings->problems);
}

/* Whether clshim-list is there to recommend, since an application may bundle the library without
 * the tools. The tools are beside an installed library, and in ../bin of a build. */
static bool has_clshim_list(struct arena *arena, const struct startup *startup)
{
    const char *const places[] = {os_is_windows ? "clshim-list.exe" : "clshim-list",
                                  "../bin/clshim-list"};
    for (size_t i = 0; startup->library_path && i < COUNT_OF(places); i++)
        if (os_file_info(arena, path_beside(arena, startup->library_path, places[i])).type !=
            PATH_MISSING)
            return true;
    return false;
}

static void log_driver(struct arena *arena, const struct startup *startup,
                       const struct driver *driver)
{
    const struct settings *settings = &startup->settings;
    const struct log *log = &settings->log;
    const struct facts *facts = &driver->facts;
    const char *label = is_fatal(facts->status) ? driver_label(arena, driver) : NULL;
    if (facts->status == DRIVER_HUNG)
        log_line(arena, log, LOG_WARN,
                 "driver %s (%s) %s, and is left out; to wait for it, unset probe_timeout", label,
                 driver->real_path, facts->reason);
    else if (facts->status == DRIVER_CRASHED)
        log_line(
            arena, log, LOG_WARN, "driver %s (%s) %s, and is left out; %sset %s to load it anyway",
            label, driver->real_path, facts->reason,
            has_clshim_list(arena, startup) ? "run clshim-list --doctor for a fix, or " : "",
            settings->privilege == UNPRIVILEGED ? "CLSHIM_PROBE=off" : "the machine's probe = off");
    else if (facts->status != DRIVER_WORKS && log->level >= LOG_INFO)
        log_line(arena, log, LOG_INFO, "driver %s is left out: %s", driver_label(arena, driver),
                 facts->reason);
}

static void log_decisions(struct arena *arena, const struct startup *startup)
{
    const struct settings *settings = &startup->settings;
    const struct ranking *ranking = &startup->ranking;
    for (size_t i = 0; i < ranking->platforms.count; i++) {
        const struct ranked_platform *ranked_platform = &ranking->platforms.items[i];
        log_fact(arena, &settings->log, TAG_PLATFORM, "platform %s", "%zu is %s, from %s", i,
                 ranked_platform->platform->name, ranked_platform->driver->real_path);
        if (slot_of(startup, ranked_platform->driver)->state == TO_LIST)
            log_fact(arena, &settings->log, TAG_PLATFORM, "platform %s",
                     "%zu lists its devices only when the program asks", i);
        FOR_EACH (ranked, ranked_platform->devices)
            log_fact(
                arena, &settings->log, TAG_DEVICE, "device %s", "%zu.%td is %s: %s", i,
                ranked - ranked_platform->devices.items,
                unique_label(arena, &startup->drivers, startup->candidates, &ranked->candidate),
                explain_rank(arena, ranked, &settings->rules));
    }
    FOR_EACH (ranked, ranking->hidden)
        log_fact(arena, &settings->log, TAG_HIDDEN, "%s", "%s is not shown: %s",
                 unique_label(arena, &startup->drivers, startup->candidates, &ranked->candidate),
                 explain_rank(arena, ranked, &settings->rules));
}

void log_startup(struct arena *arena, const struct startup *startup)
{
    const struct settings *settings = &startup->settings;
    const struct rule *only = &settings->rules.only;
    log_problems(arena, &settings->log, settings->problems);
    FOR_EACH (driver, startup->drivers)
        log_driver(arena, startup, driver);
    if (settings->log.level >= LOG_INFO)
        log_decisions(arena, startup);
    if (only->selectors.count && !startup->ranking.platforms.count)
        log_line(arena, &settings->log, LOG_WARN,
                 "%s: \"only\" (%s) leaves no device; %s to see why", only->origin,
                 rule_text(arena, only),
                 has_clshim_list(arena, startup) ? "run clshim-list" : "set CLSHIM_LOG=info");
}
