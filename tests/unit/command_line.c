#include "check.h"

#ifdef _WIN32
#include "os/windows/win32.h"

#include <shellapi.h>

static const char *our_words(struct arena *arena, const char *line)
{
    return text_join(arena, split_command_line(arena, to_wide(arena, line)), "|");
}

static const char *shells_words(struct arena *arena, const char *line)
{
    int count = 0;
    wchar_t **vector = CommandLineToArgvW(to_wide(arena, line), &count);
    string_list words = {0};
    for (int i = 0; i < count; i++)
        *LIST_ADD(arena, words) = from_wide(arena, vector[i]);
    LocalFree((void *)vector);
    return text_join(arena, words, "|");
}

/* Every line of up to six of these characters, but for those with two quotes in a row. */
TEST(command_lines_split_as_the_shell_splits_them)
{
    static const char characters[] = "* \t\"\\";
    static const char *const programs[] = {"C:\\a\\b.exe", "\"C:\\\xC3\xA9 b\\\""};
    enum { BASE = sizeof characters - 1, LINE_COUNT = 19531 };
    for (unsigned number = 0; number < LINE_COUNT && !check_failures; number++) {
        char rest[8] = "";
        for (unsigned left = number, i = 0; left; left = (left - 1) / BASE)
            rest[i++] = characters[(left - 1) % BASE];
        const char *line = text_format(arena, "%s %s", programs[number % 2], rest);
        if (!strstr(rest, "\"\""))
            CHECK_TEXT(our_words(arena, line), shells_words(arena, line));
    }
}

/* Here the shell differs from the C runtime, whose documented rule is the one to follow. */
TEST(two_quotes_in_a_command_line_follow_the_c_runtime)
{
    CHECK_TEXT(our_words(arena, "p a\"b\"\" c d"), "p|ab\" c d");
    CHECK_TEXT(our_words(arena, "p \"\" x \"\"\"\" \"\""), "p||x|\"|");
    CHECK_TEXT(our_words(arena, "p \"a\\\"\" b"), "p|a\"|b");
}
#endif
