/* Applies a config file to the settings, and decides which of its sections hold for this
 * program. */
#include "base/hash.h"
#include "base/pattern.h"
#include "base/utf16.h"
#include "base/spelling.h"
#include "policy/keys.h"

#include <string.h>

static char *with_forward_slashes(struct arena *arena, const char *path)
{
    char *copy = text_copy(arena, path);
    for (char *slash = copy; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return copy;
}

const char *app_stem(struct arena *arena, const char *name)
{
    char *stem = with_forward_slashes(arena, name);
    if (nocase_ends_with(stem, ".exe"))
        stem[strlen(stem) - strlen(".exe")] = '\0';
    return stem;
}

bool section_matches(struct arena *arena, const char *given, string_list names)
{
    const char *pattern = with_forward_slashes(arena, given);
    FOR_EACH (name, names) {
        const char *bare =
            app_stem(arena, text_file_name(pattern) == pattern ? text_file_name(*name) : *name);
        if (pattern_matches_all(pattern, bare) ||
            pattern_matches_all(pattern, text_format(arena, "%s.exe", bare)))
            return true;
    }
    return false;
}

/* Sections with the same name are merged, so that the user's file can amend the system's. */
static struct driver_section *driver_section(struct arena *arena, struct settings *settings,
                                             const char *name)
{
    FOR_EACH (section, settings->drivers)
        if (nocase_equal(section->name, name))
            return section;
    if (settings->drivers.count == MAX_DRIVERS)
        return NULL;
    struct driver_section *section = LIST_ADD(arena, settings->drivers);
    section->name = name;
    return section;
}

/* Looks up the line's key. If it is unknown or in the wrong section, reports that and returns
 * NULL. */
static const struct key *find_key(struct arena *arena, const struct config *config,
                                  struct complaints *complaints)
{
    for (const struct key *key = keys; key < keys + KEY_COUNT; key++) {
        if (!nocase_equal(config->key, key->name))
            continue;
        bool is_driver_key = key->variable == NULL;
        if (is_driver_key == (config->section == SECTION_DRIVER))
            return key;
        complain(arena, complaints, "\"%s\" belongs %s", key->name,
                 key->variable ? "above the first section, or in an [app NAME] section"
                               : "in a [driver NAME] section");
        return NULL;
    }
    if (!complaints_full(complaints)) {
        string_list names = {0};
        for (size_t i = 0; i < KEY_COUNT; i++)
            if (strcmp(keys[i].name, ADDING_KEY) != 0)
                *LIST_ADD(arena, names) = keys[i].name;
        const char *near = text_nearest(config->key, names);
        if (near)
            complain(arena, complaints, "unknown key \"%.80s\"; did you mean \"%s\"?", config->key,
                     near);
        else
            complain(arena, complaints, "unknown key \"%.80s\"; the keys are %s", config->key,
                     text_join(arena, names, ", "));
    }
    return NULL;
}

/* Where one key has been set so far. Each variable under `env` counts as a separate key. */
struct key_history {
    size_t file;   /* the number of the last file that set it */
    unsigned line; /* the line in that file */
    bool set_by_app;
    unsigned app_group; /* the file_group of the last [app] section that set it */
    /* The nearest process whose section set it: 0 is this one, 1 its parent. */
    size_t app_generation;
};

/* Returns NULL for `hide +=`, whose lines never replace each other. */
static struct key_history *history_of(struct arena *arena, struct settings *settings,
                                      const struct key *key, const char *value)
{
    if (strcmp(key->name, ADDING_KEY) == 0)
        return NULL;
    uint64_t subject = hash_text(HASH_START, key_subject(arena, key->name, value));
    return map_get(arena, &settings->key_histories, MAP_KEY(subject), sizeof(struct key_history));
}

/* Finds the nearest process that the section names: 0 is this one, and 1 its parent. */
static bool find_generation(struct arena *arena, struct settings *settings, const struct host *host,
                            const char *section_name, size_t *generation)
{
    *generation = 0;
    if (section_matches(arena, section_name, host->program_names))
        return true;
    if (!settings->has_ancestors && host->find_ancestors)
        settings->ancestors = host->find_ancestors(arena);
    settings->has_ancestors = true;
    FOR_EACH (ancestor, settings->ancestors) {
        ++*generation;
        if (section_matches(arena, section_name, ancestor->names))
            return true;
    }
    return false;
}

/* Decides whether a line in an [app] section applies, and records that in the key's history. */
static void decide_app_line(struct arena *arena, const char *section_name,
                            struct key_history *history, struct assignment *to)
{
    size_t generation;
    to->for_another_program =
        !find_generation(arena, to->settings, to->host, section_name, &generation);
    if (to->for_another_program)
        return;
    to->inherited_from = generation ? &to->settings->ancestors.items[generation - 1] : NULL;
    to->outranked = history && history->set_by_app && history->app_generation < generation;
    if (history && !to->outranked) {
        history->set_by_app = true;
        history->app_group = to->settings->file_group;
        history->app_generation = generation;
    }
}

static void assign_in_section(struct arena *arena, const struct config *config,
                              const struct key *key, struct assignment to)
{
    struct key_history *history = history_of(arena, to.settings, key, to.value);
    if (history) {
        if (history->file == to.settings->files.count && history->line > config->section_line)
            complain(arena, to.complaints, "\"%.80s\" is set again, which replaces line %u",
                     key_subject(arena, key->name, to.value), history->line);
        history->file = to.settings->files.count;
        history->line = to.complaints->line;
    }
    if (config->section == SECTION_TOP)
        to.outranked =
            history && history->set_by_app && history->app_group == to.settings->file_group;
    if (config->section == SECTION_APP)
        decide_app_line(arena, config->section_name, history, &to);
    if (config->section == SECTION_DRIVER)
        to.driver = driver_section(arena, to.settings, config->section_name);
    if (config->section == SECTION_DRIVER && !to.driver)
        complain(arena, to.complaints, "more than %d [driver] sections", MAX_DRIVERS);
    else
        key_assign(arena, key, &to, config);
}

void settings_apply_file(struct arena *arena, struct settings *settings, const struct host *host,
                         const struct config_file *file)
{
    struct complaints complaints = {&settings->problems, .source = file->path};
    struct config config;
    struct buffer text = utf16_lines_to_utf8(arena, file->bytes, file->size);
    if (!config_open(&config, text.bytes, text.size)) {
        complain(arena, &complaints,
                 "the file is neither UTF-8 nor UTF-16, and is ignored; save it as UTF-8");
        return;
    }
    *LIST_ADD(arena, settings->files) = file->path;
    while (config_next(&config)) {
        complaints.line = config.lines.number;
        if (config.error)
            complain(arena, &complaints, "%s", config.error);
        const struct key *key = config.error ? NULL : find_key(arena, &config, &complaints);
        if (key && (key->set & file->trusted)) {
            assign_in_section(
                arena, &config, key,
                (struct assignment){settings, host, &complaints, .value = config.value});
        } else if (key && key->set == LOADING_KEYS) {
            settings_note_ignored(arena, settings, complaints_location(arena, &complaints));
        }
    }
}
