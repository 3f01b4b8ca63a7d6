#include "policy/settings.h"

bool rules_read(const struct rules *rules, enum costly_fact fact)
{
    return rule_reads(&rules->prefer, fact) || rule_reads(&rules->only, fact) ||
           rule_reads(&rules->hide, fact);
}

bool rules_need_memory(const struct rules *rules)
{
    return rules_read(rules, READS_MEMORY) || rules->gpu_preference == GPU_POWER_SAVING ||
           rules->gpu_preference == GPU_HIGH_PERFORMANCE;
}

struct settings settings_default(enum privilege privilege)
{
    return (struct settings){
        .probe = true, .layer = true, .log.level = LOG_WARN, .privilege = privilege};
}

enum key_set settings_user_keys(const struct settings *settings)
{
    static const enum key_set allowed[] = {
        [UNPRIVILEGED] = ALL_KEYS, [ELEVATED] = RULE_KEYS, [SETUID] = 0};
    return allowed[settings->privilege];
}

void settings_note_ignored(struct arena *arena, struct settings *settings, const char *what)
{
    problem_add(arena, &settings->problems, PROBLEM_IGNORED_VARIABLE,
                text_format(arena, "%s is ignored, because this process is privileged", what),
                "Run the program without privilege, or set this in the system's clshim.conf.");
}

const char *settings_variable(struct arena *arena, struct settings *settings,
                              const struct host *host, const char *name, enum key_set set)
{
    const char *value = host->variable(arena, name);
    if (!value)
        return NULL;
    if (!(settings_user_keys(settings) & set)) {
        settings_note_ignored(arena, settings, name);
        return NULL;
    }
    /* cmd.exe keeps the quotes of set NAME="value", and any space before an &. */
    value = text_unquote(text_trim(text_copy(arena, value)));
    return *value ? value : NULL;
}
