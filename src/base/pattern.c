#include "base/pattern.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c)
{
    return is_digit(c) || (text_fold(c) >= 'a' && text_fold(c) <= 'z');
}

bool nocase_starts_with(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (text_fold(*text) != text_fold(*prefix))
            return false;
    return true;
}

bool nocase_equal(const char *a, const char *b)
{
    return nocase_starts_with(a, b) && !a[strlen(b)];
}

bool nocase_ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           nocase_equal(text + strlen(text) - strlen(suffix), suffix);
}

bool nocase_has_word(const char *text, const char *word)
{
    for (const char *at = text; *at; at++)
        if ((at == text || !is_in_word(at[-1])) && nocase_starts_with(at, word) &&
            !is_in_word(at[strlen(word)]))
            return true;
    return false;
}

bool word_list_has(const char *list, const char *word)
{
    for (const char *at = list; *at; at++)
        if ((at == list || text_is_space(at[-1])) && nocase_starts_with(at, word) &&
            (!at[strlen(word)] || text_is_space(at[strlen(word)])))
            return true;
    return false;
}

static const char *next_character(const char *text)
{
    uint32_t character;
    size_t length = text_decode(text, &character);
    return text + (length ? length : 1);
}

/* The pattern ends at pattern_end. With `anywhere`, it need match only a part of the text. After a
 * mismatch, only the latest star is retried with one more character, which bounds the time. */
static bool matches(const char *pattern, const char *pattern_end, const char *text, bool anywhere)
{
    const char *after_star = anywhere ? pattern : NULL;
    const char *star_end = text;
    for (;;) {
        bool at_end = pattern == pattern_end;
        if (!at_end && *pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (at_end && (anywhere || !*text)) {
            return true;
        } else if (!at_end && *text &&
                   (*pattern == '?' || text_fold(*pattern) == text_fold(*text))) {
            text = *pattern == '?' ? next_character(text) : text + 1;
            pattern++;
        } else if (after_star && *star_end) {
            pattern = after_star;
            text = star_end = next_character(star_end);
        } else {
            return false;
        }
    }
}

bool pattern_matches_all(const char *pattern, const char *text)
{
    return matches(pattern, pattern + strlen(pattern), text, false);
}

bool pattern_matches_part(const char *pattern, const char *text)
{
    return matches(pattern, pattern + strlen(pattern), text, true);
}

bool any_pattern_matches(const char *patterns, const char *text)
{
    if (!patterns || !text)
        return false;
    for (const char *pattern = patterns; *pattern;) {
        const char *end = pattern + strcspn(pattern, " ");
        if (end > pattern && matches(pattern, end, text, false))
            return true;
        pattern = end + strspn(end, " ");
    }
    return false;
}

int text_compare_versions(const char *a, const char *b)
{
    while (*a && *b) {
        size_t a_length = 1, b_length = 1;
        if (is_digit(*a) && is_digit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            a_length = strspn(a, "0123456789");
            b_length = strspn(b, "0123456789");
        }
        int order = a_length != b_length ? COMPARE(a_length, b_length) : memcmp(a, b, a_length);
        if (order)
            return order;
        a += a_length;
        b += b_length;
    }
    return COMPARE(*a != '\0', *b != '\0');
}
