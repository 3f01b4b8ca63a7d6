#include "policy/config.h"

#include "base/pattern.h"

#include <string.h>

bool config_open(struct config *config, char *bytes, size_t size)
{
    *config = (struct config){.section = SECTION_TOP, .section_name = ""};
    return lines_open(&config->lines, bytes, size);
}

/* Strips a comment, which starts after a space and outside quotes. A quote inside a word, as in
 * O'Neil, does not open a string. */
static char *without_comment(char *line)
{
    /* In `search`, a semicolon starts no comment, because it separates folders on Windows. */
    const char *marks = nocase_starts_with(line, "search") ? "#" : "#;";
    for (char *at = line; *at; at++) {
        if (at == line || !(text_is_space(at[-1]) || strchr("=,:", at[-1])))
            continue;
        if (strchr(marks, *at) && text_is_space(at[-1])) {
            *at = '\0';
            break;
        }
        char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        if (closing)
            at = closing;
    }
    return text_trim(line);
}

static const char *read_section(struct config *config, char *line)
{
    if (!nocase_ends_with(line, "]"))
        return "the heading does not end in ]; the section is ignored";
    line[strlen(line) - 1] = '\0';
    char *type = text_trim(line + 1);
    char *name = type + strcspn(type, " \t");
    if (*name)
        *name++ = '\0';
    config->section_name = text_unquote(text_trim(name));
    if (!*config->section_name || !(nocase_equal(type, "app") || nocase_equal(type, "driver")))
        return "expected [app NAME] or [driver NAME]; the section is ignored";
    config->section = nocase_equal(type, "app") ? SECTION_APP : SECTION_DRIVER;
    return NULL;
}

static const char *read_entry(struct config *config, char *line)
{
    char *value = strchr(line, '=');
    if (!value || value == line)
        return "expected \"key = value\"";
    *value++ = '\0';
    bool adds = value[-2] == '+';
    if (adds)
        value[-2] = '\0';
    if (adds && !nocase_equal(text_trim(line), "hide"))
        return "only \"hide\" takes +=";
    config->key = adds ? ADDING_KEY : text_trim(line);
    config->value = text_unquote(text_trim(value));
    bool opens_quote = *config->value == '"' || *config->value == '\'';
    if (opens_quote && !strchr(config->value + 1, *config->value))
        return "the value's quote is not closed";
    return NULL;
}

bool config_next(struct config *config)
{
    for (char *line; (line = lines_next(&config->lines));) {
        bool is_heading = *line == '[';
        if (is_heading) {
            /* The section counts as malformed until its heading is parsed, so that the keys under a
             * bad heading do not end up in the previous section. */
            config->section = SECTION_MALFORMED;
            config->section_line = config->lines.number;
        } else if (config->section == SECTION_MALFORMED) {
            continue;
        }
        size_t length = strlen(line);
        line = without_comment(line);
        if (config->lines.has_nul && strlen(line) == length)
            config->error = "the line holds a NUL byte; is this a text file?";
        else if (!text_is_utf8(line))
            config->error = "the line is not UTF-8; save the file as UTF-8";
        else
            config->error = is_heading ? read_section(config, line) : read_entry(config, line);
        if (config->error || !is_heading)
            return true;
    }
    return false;
}
