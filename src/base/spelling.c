#include "base/spelling.h"

#include <string.h>

enum { LONGEST_WORD = 32 };

/* Counts the edits that turn a into b: insertions, deletions, replacements, and swaps of two
 * adjacent characters. */
static unsigned edit_distance(const char *a, const char *b)
{
    unsigned edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    unsigned a_length = (unsigned)strlen(a), b_length = (unsigned)strlen(b);
    for (unsigned i = 0; i <= a_length; i++)
        for (unsigned j = 0; j <= b_length; j++) {
            unsigned least = i + j;
            if (i && j) {
                unsigned skipped =
                    1 + (edits[i - 1][j] < edits[i][j - 1] ? edits[i - 1][j] : edits[i][j - 1]);
                unsigned replaced =
                    edits[i - 1][j - 1] + (text_fold(a[i - 1]) != text_fold(b[j - 1]));
                least = skipped < replaced ? skipped : replaced;
            }
            if (i > 1 && j > 1 && text_fold(a[i - 1]) == text_fold(b[j - 2]) &&
                text_fold(a[i - 2]) == text_fold(b[j - 1]) && edits[i - 2][j - 2] < least)
                least = edits[i - 2][j - 2] + 1;
            edits[i][j] = least;
        }
    return edits[a_length][b_length];
}

const char *text_nearest(const char *text, string_list words)
{
    const char *nearest = NULL;
    size_t too_many = strlen(text) / 4 + 2;
    FOR_EACH (word, words) {
        if (strlen(text) > LONGEST_WORD || strlen(*word) > LONGEST_WORD)
            continue;
        size_t edits = edit_distance(text, *word);
        if (edits < too_many && 2 * edits < strlen(*word)) {
            too_many = edits;
            nearest = *word;
        }
    }
    return nearest;
}
