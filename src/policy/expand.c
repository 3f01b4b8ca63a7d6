#include "policy/expand.h"

#include "base/pattern.h"

#include <string.h>

#define LETTERS "_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define POWERSHELL_PREFIX "$env:"

/* Only Windows separates the paths of a list with semicolons. */
static bool is_windows(const struct host *host)
{
    return host->list_separator == ';';
}

/* A reference to a variable in a value, such as ${HOME}. */
struct reference {
    const char *name; /* NULL if there is none */
    size_t length;    /* the length of the whole reference */
};

static struct reference make_reference(struct arena *arena, const char *text, size_t prefix,
                                       size_t name, size_t suffix)
{
    return (struct reference){text_format(arena, "%.*s", (int)name, text + prefix),
                              prefix + name + suffix};
}

/* A name between percent signs must start with a letter, so that "a%20b%20c" stays a path. It may
 * hold brackets, as ProgramFiles(x86) does. */
static struct reference reference_at(struct arena *arena, const struct host *host, const char *text)
{
    if (nocase_starts_with(text, "${") && strchr(text, '}'))
        return make_reference(arena, text, 2, strcspn(text + 2, "}"), 1);
    if (is_windows(host) && *text == '%' && strspn(text + 1, LETTERS)) {
        size_t length = strspn(text + 1, LETTERS DIGITS "()");
        if (text[1 + length] == '%')
            return make_reference(arena, text, 1, length, 1);
    }
    if (is_windows(host) && nocase_starts_with(text, POWERSHELL_PREFIX)) {
        size_t prefix = strlen(POWERSHELL_PREFIX);
        return make_reference(arena, text, prefix, strspn(text + prefix, LETTERS DIGITS), 0);
    }
    return (struct reference){0};
}

/* Windows sets no HOME, but a shell such as Git's does, and means that folder by ~. */
static const char *home_variable(struct arena *arena, const struct host *host)
{
    return is_windows(host) && !host->variable(arena, "HOME") ? "USERPROFILE" : "HOME";
}

static bool starts_at_home(const struct host *host, const char *text)
{
    return *text == '~' && (!text[1] || text[1] == '/' || (is_windows(host) && text[1] == '\\'));
}

/* Appends the variable's value. `spelling` is how the user wrote it, for error messages. */
static bool add_variable(struct arena *arena, struct assignment *to, struct buffer *expanded,
                         const char *name, const char *spelling)
{
    /* Expansions are limited, since a value can be a thousand times the size of its name. */
    enum { MOST_EXPANSIONS = 1024 };
    if (++to->settings->variables_expanded > MOST_EXPANSIONS) {
        complain(arena, to->complaints, "more than %d uses of ${...}", MOST_EXPANSIONS);
        return false;
    }
    const char *value = settings_variable(arena, to->settings, to->host, name, LOADING_KEYS);
    if (value)
        buffer_add(arena, expanded, value, strnlen(value, MAX_LIST_BYTES + 1));
    else if (to->settings->privilege == UNPRIVILEGED)
        complain(arena, to->complaints, "%.80s is not set", spelling);
    return value != NULL;
}

const char *expand_value(struct arena *arena, struct assignment *to, const char *text)
{
    struct buffer expanded = {0};
    if (starts_at_home(to->host, text)) {
        const char *home = home_variable(arena, to->host);
        if (!add_variable(arena, to, &expanded, home, text_format(arena, "${%s}", home)))
            return NULL;
        text++;
    }
    while (*text && expanded.size <= MAX_LIST_BYTES) {
        struct reference reference = reference_at(arena, to->host, text);
        if (reference.name) {
            if (!add_variable(arena, to, &expanded, reference.name,
                              text_format(arena, "%.*s", (int)reference.length, text)))
                return NULL;
            text += reference.length;
        } else if (nocase_starts_with(text, "${")) {
            complain(arena, to->complaints, "expected a } to close ${, not \"%.80s\"", to->value);
            return NULL;
        } else {
            buffer_add(arena, &expanded, text, 1);
            text += is_windows(to->host) && nocase_starts_with(text, "%%") ? 2 : 1;
        }
    }
    if (expanded.size <= MAX_LIST_BYTES)
        return expanded.bytes ? expanded.bytes : "";
    complain(arena, to->complaints, "the value is longer than 4 KiB, and is ignored");
    return NULL;
}
