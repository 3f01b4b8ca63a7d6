/* Splits a command line by the C runtime's rules. The runtime's own splitter would change the
 * program's __argv, and CommandLineToArgvW would load the shell's DLLs into the program. */
#include "os/windows/win32.h"

#include <string.h>

#define BLANKS " \t"

/* Reads one word and advances the cursor. In the program's name, a backslash escapes nothing. */
static const char *read_word(struct arena *arena, const char **cursor, bool is_name)
{
    struct buffer word = {0};
    const char *at = *cursor;
    for (bool quoted = false; *at && (quoted || !strchr(BLANKS, *at));) {
        size_t backslashes = is_name ? 0 : strspn(at, "\\");
        if (at[backslashes] != '"') {
            size_t length = backslashes ? backslashes : 1;
            buffer_add(arena, &word, at, length);
            at += length;
            continue;
        }
        /* Before a quote, two backslashes stand for one, and an odd backslash makes the quote
         * literal. Inside quotes, two quotes also stand for one literal quote. */
        buffer_add(arena, &word, at, backslashes / 2);
        at += backslashes + 1;
        bool is_escaped = backslashes % 2,
             is_doubled = !is_escaped && !is_name && quoted && *at == '"';
        if (is_escaped || is_doubled)
            buffer_add(arena, &word, "\"", 1);
        else
            quoted = !quoted;
        if (is_doubled)
            at++;
    }
    *cursor = at;
    return word.bytes ? word.bytes : "";
}

string_list split_command_line(struct arena *arena, const wchar_t *line)
{
    string_list words = {0};
    for (const char *at = from_wide(arena, line); *at; at += strspn(at, BLANKS)) {
        const char *word = read_word(arena, &at, !words.count);
        *LIST_ADD(arena, words) = word;
    }
    return words;
}
