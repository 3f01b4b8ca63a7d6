/* Everything that the user can set, merged from the config files and the environment. */
#pragma once

#include "base/log.h"
#include "base/map.h"
#include "policy/config.h"
#include "policy/problem.h"
#include "policy/selector.h"

struct rules {
    struct rule prefer, only, hide;
    struct rule offload; /* Linux: its first match is what `system` means */
    uint32_t local_rank;
    /* Bits by enum vendor: the makers whose variable for masking GPUs is set, and those of them
     * whose own driver is there to obey it. */
    unsigned masks_set, masks_obeyed;
    bool ignore_hardware; /* leaves out class, maker and PCI address */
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
/* Whether they go by the size of a device's memory, or by whether it is unified. */
bool rules_need_memory(const struct rules *rules);

/* A process that started this one, directly or through others. */
struct ancestor {
    unsigned long id;
    string_list names; /* all that [app] may call it */
};

typedef LIST(struct ancestor) ancestor_list;

/* One line of a file, or one variable. */
struct setting_line {
    const char *key, *value, *origin;
    enum section_type section;
    const char *section_name;
    bool applies;    /* it is for this program, and no section has outranked it; a later line may */
    bool complained; /* a list then applies in part, and any other value not at all */
    /* For an [app] section: whether it is for this program, and if that is because it names an
     * ancestor, which one. */
    bool matches;
    const struct ancestor *inherited_from;
};

/* A variable that an `env` line gives. */
struct env_setting {
    const char *name, *value, *origin;
    bool already_set; /* so the environment's value stays */
};

struct driver_section {
    const char *name;
    const char *library, *library_origin; /* NULL if the section adds no driver */
    bool meant_to_add;                    /* it has a library line, even if that was refused */
    const char *priority_origin;          /* NULL if it sets none */
    int priority;
    size_t precedence; /* of the priority: higher overrules lower */
    bool disabled;
    const char *enabled_origin; /* of its `enabled` line, or NULL */
    size_t enabled_file_number; /* the number of the file with that line */
};

/* .icd files that the program's own loader would have read, and where it finds their libraries. */
struct own_folder {
    const char *vendors, *libraries;
};

enum sharing { SHARING_AUTO, SHARING_FOLLOW, SHARING_OFF };

struct settings {
    struct rules rules;
    string_list search;
    struct rule also_hidden; /* from `hide +=`, until it joins the rule */
    bool probe, layer;
    enum sharing sharing;
    uint32_t probe_timeout_ms; /* 0 for none */
    struct log log;
    LIST(struct driver_section) drivers;
    size_t priorities_set, variables_expanded;
    LIST(struct env_setting) env; /* one for each name */
    bool env_is_set;
    /* The system's file and those that follow it are one group, and each other file is a group of
     * its own. Within a group, the top of a file does not override an [app] section. */
    unsigned file_group;
    struct map key_histories; /* for sections.c */
    /* Looked up only when an [app] section does not name this program itself. */
    ancestor_list ancestors;
    bool has_ancestors;
    LIST(struct own_folder) own_folders;

    /* The variables of the other loaders; a string is NULL when unset. */
    string_list filenames, layers;
    const char *vendors, *vendor_path, *layer_path;
    uint32_t default_platform;
    bool assume_icd, legacy_termination, keep_libraries;

    /* Where they come from. */
    const char *program; /* its names, as one text */
    string_list files;
    LIST(struct setting_line) lines; /* weakest first */
    const char *rank_variable;       /* or NULL */
    enum privilege privilege;
    problem_list problems;
};

/* A timeout holds at each start, so with one, no earlier pass can stand in for a probe. */
static inline bool settings_allow_cache(const struct settings *settings)
{
    return settings->probe && !settings->probe_timeout_ms && settings->privilege == UNPRIVILEGED;
}

/* The process that the settings are for. */
struct host {
    string_list program_names; /* paths, where they are known */
    char list_separator;
    const char *(*variable)(struct arena *arena, const char *name); /* NULL if unset or empty */
    ancestor_list (*find_ancestors)(struct arena *arena);           /* NULL if there are none */
};

/* A rule loads no code, so an elevated process may take it from the user. */
enum key_set { RULE_KEYS = 1, LOADING_KEYS = 2, ALL_KEYS = RULE_KEYS | LOADING_KEYS };

struct config_file {
    const char *path;
    char *bytes; /* edited in place; a NUL follows them */
    size_t size;
    enum key_set trusted;
};

/* Start from the defaults and apply the weakest source first: each overrides what came before. */
struct settings settings_default(enum privilege privilege);
/* In sections.c. */
void settings_apply_file(struct arena *arena, struct settings *settings, const struct host *host,
                         const struct config_file *file);
/* Without ".exe", which is optional in an [app] heading, and with one kind of slash. */
const char *app_stem(struct arena *arena, const char *name);
/* Whether [app GIVEN] has one of the names. With a slash in it, the pattern is for the full path.
 */
bool section_matches(struct arena *arena, const char *given, string_list names);
/* In variables.c. It comes last, and completes the settings. */
void settings_apply_variables(struct arena *arena, struct settings *settings,
                              const struct host *host);

/* A variable's value, or NULL if it is unset or the process may not take such keys from the user.
 */
const char *settings_variable(struct arena *arena, struct settings *settings,
                              const struct host *host, const char *name, enum key_set set);
enum key_set settings_user_keys(const struct settings *settings);
void settings_note_ignored(struct arena *arena, struct settings *settings, const char *what);
