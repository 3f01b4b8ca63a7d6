#include "list/redaction.h"

#include "base/pattern.h"
#include "list/variables.h"
#include "os/files.h"
#include "system/host_identity.h"
#include "os/system.h"
#include "policy/selector.h"

#include <stdlib.h>
#include <string.h>

/* So many letters. */
enum { SELDOM_BY_CHANCE = 7 };

static void add_home(struct arena *arena, mask_list *masks, const char *path)
{
    char *home = text_copy(arena, path ? path : "");
    for (size_t length = strlen(home); length && strchr("/\\", home[length - 1]);)
        home[--length] = '\0';
    if (strpbrk(home, "/\\"))
        *LIST_ADD(arena, *masks) = (struct mask){home, "~", true};
}

/* A user called nvidia, or a host called gpu, is nobody in particular; and rules need the word. */
static void add_name(struct arena *arena, mask_list *masks, const char *name, const char *stand_in)
{
    if (*name && !nocase_has_word(text_join(arena, selector_vocabulary(arena), " "), name))
        *LIST_ADD(arena, *masks) = (struct mask){name, stand_in, strlen(name) < SELDOM_BY_CHANCE};
}

static int longest_first(const void *left, const void *right)
{
    const struct mask *a = left, *b = right;
    int order = COMPARE(strlen(b->secret), strlen(a->secret));
    return order ? order : strcmp(b->stand_in, a->stand_in); /* ~ and <user> before $USER */
}

mask_list private_masks(struct arena *arena, string_list read)
{
    mask_list masks = {0};
    struct private_names names = os_private_names(arena);
    FOR_EACH (home, names.homes) {
        add_home(arena, &masks, *home);
        add_home(arena, &masks, os_real_path(arena, *home));
    }
    FOR_EACH (user, names.users)
        add_name(arena, &masks, *user, "<user>");
    FOR_EACH (host, names.hosts) {
        add_name(arena, &masks, *host, "<host>");
        add_name(arena, &masks, text_format(arena, "%.*s", (int)strcspn(*host, "."), *host),
                 "<host>");
    }
    variable_list secrets = secret_variables(arena, read);
    FOR_EACH (secret, secrets)
        *LIST_ADD(arena, masks) =
            (struct mask){secret->value, text_format(arena, "$%s", secret->name), false};
    LIST_SORT(masks, longest_first);
    return masks;
}

/* Windows minds neither case nor the kind of slash. */
static int plain(char c)
{
    return !os_is_windows ? c : c == '\\' ? '/' : text_fold(c);
}

static bool is_in_word(char c)
{
    return (c >= '0' && c <= '9') || (text_fold(c) >= 'a' && text_fold(c) <= 'z');
}

/* A driver's message has been through text_printable, so a word may follow a \xNN. */
static bool continues_word(const char *text, const char *at)
{
    bool follows_escape = at - text >= 4 && at[-4] == '\\' && at[-3] == 'x';
    return at > text && is_in_word(at[-1]) && is_in_word(*at) && !follows_escape;
}

/* How much of the text at `at` is the secret, or 0. A long message is cut short with "...". */
static size_t length_at(const struct mask *mask, const char *text, const char *at)
{
    size_t length = 0;
    while (mask->secret[length] && plain(at[length]) == plain(mask->secret[length]))
        length++;
    if (mask->secret[length])
        return length >= SELDOM_BY_CHANCE && nocase_starts_with(at + length, "..") ? length : 0;
    return mask->whole_word && (continues_word(text, at) || is_in_word(at[length])) ? 0 : length;
}

const char *masked(struct arena *arena, mask_list masks, const char *text)
{
    struct buffer out = {0};
    for (const char *at = text; *at;) {
        size_t length = 0;
        FOR_EACH (mask, masks)
            if (!length && (length = length_at(mask, text, at)))
                buffer_format(arena, &out, "%s", mask->stand_in);
        if (!length)
            buffer_add(arena, &out, at, 1);
        at += length ? length : 1;
    }
    return out.bytes ? out.bytes : "";
}
