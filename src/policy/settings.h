/* Everything that the user can set, merged from the config files and the environment. */
#pragma once

#include "base/log.h"
#include "base/map.h"
#include "policy/config.h"
#include "policy/problem.h"
#include "policy/selector.h"

struct rules {
    struct rule prefer, only, hide;
    struct rule offload; /* Linux: the desktop's choice, whose first match `system` means */
    uint32_t local_rank;
    /* These are bits indexed by enum vendor. masks_set has the makers whose variable for masking
     * GPUs is set. masks_obeyed has those of them whose own driver is present to obey it. */
    unsigned masks_set, masks_obeyed;
    bool ignore_hardware; /* the order ignores class, maker and PCI address */
    enum gpu_preference gpu_preference;
};

static inline bool rules_may_hide(const struct rules *rules)
{
    return rules->only.selectors.count || rules->hide.selectors.count;
}

static inline bool rules_have(const struct rules *rules, enum term_type type)
{
    return rule_has(&rules->prefer, type) || rule_has(&rules->only, type) ||
           rule_has(&rules->hide, type);
}

bool rules_read(const struct rules *rules, enum costly_fact fact);
/* Whether the rules depend on the size of a device's memory, or on whether it is unified. */
bool rules_need_memory(const struct rules *rules);

/* A process that started this one, directly or through others. */
struct ancestor {
    unsigned long id;
    string_list names; /* the names that an [app] section can match */
};

typedef LIST(struct ancestor) ancestor_list;

/* One line of a config file, or one variable. */
struct setting_line {
    const char *key, *value, *origin;
    enum section_type section;
    const char *section_name;
    /* It is for this program and no section overrides it, though a later line may. */
    bool applies;
    /* It has a mistake, so a list applies in part, and any other value not at all. */
    bool complained;
    /* For an [app] section, `matches` says whether it is for this program. inherited_from is the
     * ancestor that it names, if that is the reason. */
    bool matches;
    const struct ancestor *inherited_from;
};

/* A variable that an `env` line sets. */
struct env_setting {
    const char *name, *value, *origin;
    bool already_set; /* the environment has the variable, and its value stays */
};

struct driver_section {
    const char *name;
    const char *library, *library_origin; /* NULL if the section adds no driver */
    bool meant_to_add;                    /* it has a `library` line, even an invalid one */
    const char *priority_origin;          /* NULL if the section sets no priority */
    int priority;
    size_t precedence; /* when the priority was set; a later one overrides an earlier one */
    bool disabled;
    const char *enabled_origin; /* the location of its `enabled` line, or NULL */
    size_t enabled_file_number; /* the number of the file with that line */
};

/* A folder of .icd files that the program's own loader would have read, and the folder of their
 * libraries. */
struct own_folder {
    const char *vendors, *libraries;
};

enum sharing { SHARING_AUTO, SHARING_FOLLOW, SHARING_OFF };

struct settings {
    struct rules rules;
    string_list search;
    struct rule also_hidden; /* the `hide +=` lines, until they are added to rules.hide */
    bool probe, layer;
    enum sharing sharing;
    uint32_t probe_timeout_ms; /* 0 for no timeout */
    struct log log;
    LIST(struct driver_section) drivers;
    size_t priorities_set, variables_expanded;
    LIST(struct env_setting) env; /* one for each variable */
    bool env_is_set;
    /* The system's main file and those that follow it are one group, and each other file is a group
     * of its own. Within a group, a key at the top of a file does not override an [app] section. */
    unsigned file_group;
    struct map key_histories; /* private to sections.c */
    /* The ancestors are looked up only if an [app] section does not name this program itself. */
    ancestor_list ancestors;
    bool has_ancestors;
    LIST(struct own_folder) own_folders;

    /* These come from the variables of other loaders. A string is NULL if its variable is unset. */
    string_list filenames, layers;
    const char *vendors, *vendor_path, *layer_path;
    uint32_t default_platform;
    bool assume_icd, legacy_termination, keep_libraries;

    /* The remaining fields record where the settings came from. */
    const char *program; /* the program's names, joined by commas */
    string_list files;
    LIST(struct setting_line) lines; /* in the order in which they were applied */
    const char *rank_variable;       /* the variable that gave the local rank, or NULL */
    enum privilege privilege;
    problem_list problems;
};

/* A probe timeout applies at each start, so if one is set, no cached pass can replace a probe. */
static inline bool settings_allow_cache(const struct settings *settings)
{
    return settings->probe && !settings->probe_timeout_ms && settings->privilege == UNPRIVILEGED;
}

/* Access to the process that the settings are for. policy/ itself makes no system call. */
struct host {
    string_list program_names; /* full paths, where they are known */
    char list_separator;
    const char *(*variable)(struct arena *arena, const char *name); /* NULL if unset or empty */
    ancestor_list (*find_ancestors)(struct arena *arena);           /* may be NULL */
};

/* The keys fall into two sets. RULE_KEYS load no code, so even an elevated process takes them from
 * the user. */
enum key_set { RULE_KEYS = 1, LOADING_KEYS = 2, ALL_KEYS = RULE_KEYS | LOADING_KEYS };

struct config_file {
    const char *path;
    char *bytes; /* edited in place; a NUL follows them */
    size_t size;
    enum key_set trusted;
};

/* Start from these defaults, and apply the sources in order. Each overrides those before it. */
struct settings settings_default(enum privilege privilege);
/* Applies one config file. This and the next two functions are in sections.c. */
void settings_apply_file(struct arena *arena, struct settings *settings, const struct host *host,
                         const struct config_file *file);
/* Returns the name with forward slashes, and without ".exe", which is optional in an [app]
 * heading. */
const char *app_stem(struct arena *arena, const char *name);
/* Whether [app GIVEN] matches one of the names. A pattern with a slash is matched against the full
 * path. */
bool section_matches(struct arena *arena, const char *given, string_list names);
/* Applies the environment. Call it last, since it completes the settings. It is in variables.c. */
void settings_apply_variables(struct arena *arena, struct settings *settings,
                              const struct host *host);

/* Returns a variable's value. Returns NULL if it is unset, or if this process may not take keys of
 * that set from the user. */
const char *settings_variable(struct arena *arena, struct settings *settings,
                              const struct host *host, const char *name, enum key_set set);
enum key_set settings_user_keys(const struct settings *settings);
void settings_note_ignored(struct arena *arena, struct settings *settings, const char *what);
