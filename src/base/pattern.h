/* Functions that compare and match text. All but text_compare_versions ignore the case of ASCII
 * letters. */
#pragma once

#include "base/text.h"

bool nocase_equal(const char *a, const char *b);
bool nocase_starts_with(const char *text, const char *prefix);
bool nocase_ends_with(const char *text, const char *suffix);
/* Whether the word occurs in the text with no letter or digit on either side. */
bool nocase_has_word(const char *text, const char *word);

/* Whether the word is in a space-separated list, such as a device's extensions. */
bool word_list_has(const char *list, const char *word);

/* In a pattern, * matches any run of characters and ? matches one. Matching takes time in
 * proportion to the pattern's length times the text's length, at most. */

/* Whether the pattern matches the whole text. */
bool pattern_matches_all(const char *pattern, const char *text);
/* Whether the pattern matches some part of the text. */
bool pattern_matches_part(const char *pattern, const char *text);
/* Whether any pattern in a space-separated list matches the whole text. False if either is NULL. */
bool any_pattern_matches(const char *patterns, const char *text);

/* Compares like strcmp, except that runs of digits compare as numbers: 1.10 follows 1.9. */
int text_compare_versions(const char *a, const char *b);
