/* The library's parser changes the text that it reads, so it is given a copy. An offset in that
 * copy is also the offset in the original. */
#include "set/config_text.h"

#include "base/pattern.h"
#include "base/utf16.h"
#include "os/system.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct line {
    /* `start` is after any byte order mark, and `end` is after the line ending. */
    size_t start, end;
    const char *text; /* This has no white space at either end. */
};

/* A line that sets the key in the setting's section. */
struct key_line {
    unsigned number;
    const char *value;
    size_t value_start, value_end; /* This range includes the value's quotes. */
};

struct document {
    struct buffer text;
    bool is_unreadable;
    const char *line_ending;
    LIST(struct line) lines;
    LIST(struct key_line) key_lines;
    unsigned section_end; /* This is the number of the section's last line with a key, or 0. */
};

bool setting_adds(const struct setting *setting)
{
    return strcmp(setting->key->name, ADDING_KEY) == 0;
}

static const char *subject_of(struct arena *arena, const struct setting *setting)
{
    return key_subject(arena, setting->key->name, setting->variable);
}

bool setting_is_set_by(struct arena *arena, const struct setting *setting,
                       const struct config *config)
{
    const char *key = setting->key->name;
    return nocase_equal(config->key, key) &&
           strcmp(key_subject(arena, key, config->value), subject_of(arena, setting)) == 0;
}

const char *setting_text(struct arena *arena, const struct setting *setting, const char *value)
{
    if (!value)
        return setting_adds(setting) ? ADDING_KEY "=" : subject_of(arena, setting);
    return text_format(arena, "%s%s= %s", setting->key->name, setting_adds(setting) ? "" : " ",
                       value);
}

static bool is_in_section(struct arena *arena, const struct config *config, const char *app)
{
    if (!app)
        return config->section == SECTION_TOP;
    return config->section == SECTION_APP &&
           nocase_equal(app_stem(arena, config->section_name), app_stem(arena, app));
}

/* Returns the line ending whose last byte `terminator` points to. */
static const char *line_ending_at(const char *bytes, const char *terminator)
{
    if (*terminator == '\r')
        return "\r";
    return terminator > bytes && terminator[-1] == '\r' ? "\r\n" : "\n";
}

/* Splits the document into lines, and finds its line ending. An empty file counts as one line. */
static void split_lines(struct arena *arena, struct document *document, char terminator)
{
    const char *bytes = document->text.bytes;
    size_t size = document->text.size, at = 0;
    do {
        while (nocase_starts_with(bytes + at, BYTE_ORDER_MARK))
            at += strlen(BYTE_ORDER_MARK);
        const char *found = memchr(bytes + at, terminator, size - at);
        size_t end = found ? (size_t)(found - bytes) + 1 : size;
        char *text = text_format(arena, "%.*s", (int)(end - at), bytes + at);
        *LIST_ADD(arena, document->lines) = (struct line){at, end, text_trim(text)};
        if (found && !document->line_ending)
            document->line_ending = line_ending_at(bytes, found);
        at = end;
    } while (at < size);
    if (!document->line_ending)
        document->line_ending = os_is_windows ? "\r\n" : "\n";
}

static struct key_line key_line_at(const struct document *document, const char *copy,
                                   const struct config *config)
{
    const char *original = document->text.bytes;
    const struct line *line = &document->lines.items[config->lines.number - 1];
    const char *start = original + (config->value - copy), *end = start + strlen(config->value);
    const char *quote = strpbrk(original + line->start, "\"'");
    if (quote && quote < start) {
        start = quote;
        end = strchr(end, *quote) + 1;
    }
    return (struct key_line){config->lines.number, config->value, (size_t)(start - original),
                             (size_t)(end - original)};
}

static struct document read_document(struct arena *arena, struct buffer text,
                                     const struct setting *setting)
{
    struct document document = {.text = text};
    char *copy = memcpy(arena_alloc(arena, text.size + 1, 1), text.bytes, text.size);
    struct config config;
    document.is_unreadable = !config_open(&config, copy, text.size);
    split_lines(arena, &document, config.lines.terminator);
    while (config_next(&config)) {
        if (config.error || !is_in_section(arena, &config, setting->app))
            continue;
        document.section_end = config.lines.number;
        if (setting_is_set_by(arena, setting, &config))
            *LIST_ADD(arena, document.key_lines) = key_line_at(&document, copy, &config);
    }
    return document;
}

static struct buffer splice(struct arena *arena, struct buffer text, size_t start, size_t end,
                            const char *replacement)
{
    struct buffer result = {0};
    buffer_add(arena, &result, text.bytes, start);
    buffer_add(arena, &result, replacement, strlen(replacement));
    buffer_add(arena, &result, text.bytes + end, text.size - end);
    return result;
}

/* Removes every line that sets the key, since an earlier line would otherwise take effect. A
 * comment at the end of such a line stays. */
static struct buffer remove_key_lines(struct arena *arena, const struct document *document)
{
    const char *bytes = document->text.bytes;
    struct buffer result = {0};
    size_t kept = 0;
    FOR_EACH (key_line, document->key_lines) {
        const struct line *line = &document->lines.items[key_line->number - 1];
        buffer_add(arena, &result, bytes + kept, line->start - kept);
        for (kept = key_line->value_end; kept < line->end; kept++)
            if (bytes[kept] == '#' || bytes[kept] == ';')
                break;
    }
    buffer_add(arena, &result, bytes + kept, document->text.size - kept);
    return result;
}

static bool is_comment(const char *text)
{
    return *text == '#' || *text == ';';
}

/* Whether the line, were it not commented out, would set the key. */
static bool is_commented_out_key(const char *text, const char *key)
{
    text += strspn(text, "#; \t");
    return nocase_starts_with(text, key) &&
           text[strlen(key) + strspn(text + strlen(key), " \t")] == '=';
}

/* Returns how many lines go before a new key at the top of the file. The key also stays above a
 * heading that is commented out, since the user may restore that heading. */
static size_t place_at_top(const struct document *document, const char *key)
{
    const struct line *lines = document->lines.items;
    size_t count = 0;
    for (; count < document->lines.count; count++) {
        if (lines[count].text[strspn(lines[count].text, "#; \t")] == '[')
            break;
        if (is_comment(lines[count].text) && is_commented_out_key(lines[count].text, key))
            return count + 1;
    }
    if (document->section_end)
        return document->section_end;
    /* The comments just above a heading belong to it. */
    while (count && count < document->lines.count && is_comment(lines[count - 1].text))
        count--;
    return count;
}

/* Returns how many lines go before a new key in the [app] section, or 0 if the file has no such
 * section. */
static size_t place_in_section(struct arena *arena, const struct document *document,
                               const char *app)
{
    if (document->section_end)
        return document->section_end;
    for (size_t count = document->lines.count; count; count--) {
        const struct line *line = &document->lines.items[count - 1];
        if (*line->text != '[')
            continue;
        /* The parser reports a heading only if a key follows it. */
        struct buffer sample = {0};
        buffer_add(arena, &sample, document->text.bytes + line->start, line->end - line->start);
        buffer_format(arena, &sample, "\nkey = value");
        struct config config;
        if (config_open(&config, sample.bytes, sample.size) && config_next(&config) &&
            is_in_section(arena, &config, app))
            return count;
    }
    return 0;
}

/* Inserts a line after the first `count` lines. A file whose last line has no ending still has none
 * afterwards. */
static struct buffer insert_after(struct arena *arena, const struct document *document,
                                  size_t count, const char *addition)
{
    const char *ending = document->line_ending;
    const struct line *lines = document->lines.items;
    size_t at = count ? lines[count - 1].end : lines[0].start;
    bool lacks_ending = count && at > lines[count - 1].start &&
                        document->text.bytes[at - 1] != ending[strlen(ending) - 1];
    const char *inserted = lacks_ending ? text_format(arena, "%s%s", ending, addition)
                                        : text_format(arena, "%s%s", addition, ending);
    return splice(arena, document->text, at, at, inserted);
}

/* Returns the text with the setting in it. app_text and value_text already have any quotes that
 * they need. */
static struct buffer write_key_line(struct arena *arena, const struct document *document,
                                    const struct setting *setting, const char *app_text,
                                    const char *value_text)
{
    const char *line = setting_text(arena, setting, value_text);
    if (document->key_lines.count) {
        const struct key_line *last = &document->key_lines.items[document->key_lines.count - 1];
        if (setting_adds(setting))
            return insert_after(arena, document, last->number, line);
        bool was_empty = last->value_start == last->value_end;
        return splice(arena, document->text, last->value_start, last->value_end,
                      text_format(arena, "%s%s", was_empty ? " " : "", value_text));
    }
    if (!setting->app)
        return insert_after(arena, document, place_at_top(document, setting->key->name), line);
    size_t place = place_in_section(arena, document, setting->app);
    if (place)
        return insert_after(arena, document, place, line);
    size_t count = document->lines.count;
    const char *ending = document->line_ending;
    const char *gap = *document->lines.items[count - 1].text ? ending : "";
    return insert_after(arena, document, count,
                        text_format(arena, "%s[app %s]%s%s", gap, app_text, ending, line));
}

static const char *quoted(struct arena *arena, const char *text, const char *quote)
{
    return text ? text_format(arena, "%s%s%s", quote, text, quote) : NULL;
}

struct edit edit_config(struct arena *arena, struct buffer text, const struct setting *setting)
{
    text = utf16_lines_to_utf8(arena, text.bytes, text.size);
    struct document before = read_document(arena, text, setting);
    if (before.is_unreadable)
        return (struct edit){.error = "the file is neither UTF-8 nor UTF-16; save it as UTF-8"};
    string_list in_force = {0};
    FOR_EACH (key_line, before.key_lines) {
        if (!setting_adds(setting) &&
            key_line + 1 < before.key_lines.items + before.key_lines.count)
            continue;
        if (setting->value && strcmp(key_line->value, setting->value) == 0)
            return (struct edit){text, key_line->value, .line = key_line->number};
        *LIST_ADD(arena, in_force) = key_line->value;
    }
    bool replaces = in_force.count && !(setting->value && setting_adds(setting));
    const char *old_value = replaces ? text_join(arena, in_force, ", ") : NULL;
    if (!setting->value)
        return (struct edit){remove_key_lines(arena, &before), .old_value = old_value};

    /* Each way to quote the program's name and the value is tried, starting with no quotes, until
     * the parser reads the same value back. */
    static const char *const quotes[] = {"", "\"", "'"};
    for (size_t i = 0; i < COUNT_OF(quotes) * COUNT_OF(quotes); i++) {
        const char *app = quoted(arena, setting->app, quotes[i / COUNT_OF(quotes)]);
        const char *value = quoted(arena, setting->value, quotes[i % COUNT_OF(quotes)]);
        struct document after =
            read_document(arena, write_key_line(arena, &before, setting, app, value), setting);
        size_t count = after.key_lines.count;
        if (count && strcmp(after.key_lines.items[count - 1].value, setting->value) == 0)
            return (struct edit){after.text, old_value,
                                 .line = after.key_lines.items[count - 1].number};
    }
    return (struct edit){.error = "a config file cannot hold that mix of quotes; in a pattern, "
                                  "put ? for a quote"};
}
