#include "check.h"

#include "base/lines.h"
#include "base/pattern.h"
#include "base/utf16.h"

TEST(patterns_match_anywhere_or_whole)
{
    CHECK(pattern_matches_part("iris*MAX", "Intel(R) Iris(R) Xe MAX Graphics"));
    CHECK(pattern_matches_part("r?deon", "AMD R\xC3\xA4"
                                         "deon"));
    CHECK(!pattern_matches_part("a?c", "ac"));
    CHECK(pattern_matches_all("ff*", "ffmpeg"));
    CHECK(pattern_matches_all("*a*b", "aabab"));
    CHECK(!pattern_matches_all("mpeg", "ffmpeg"));
    CHECK(!pattern_matches_all("ff", "ffmpeg"));
}

TEST(any_pattern_of_a_list_matches_the_whole_text)
{
    CHECK(any_pattern_matches("kfd nvidia*  dxg", "KFD"));
    CHECK(any_pattern_matches("kfd nvidia*  dxg", "nvidia0"));
    CHECK(any_pattern_matches(" kfd nvidia*  dxg ", "dxg"));
    CHECK(!any_pattern_matches("kfd dxg", "kfd dxg"));
    CHECK(!any_pattern_matches("k* dxg", "a dxg"));
    CHECK(!any_pattern_matches(" kfd ", ""));
    CHECK(!any_pattern_matches(NULL, "kfd") && !any_pattern_matches("*", NULL));
}

/* A matcher that backtracked would not finish. */
TEST(many_stars_still_end)
{
    struct buffer pattern = {0}, text = {0};
    for (int i = 0; i < 1000; i++) {
        buffer_add(arena, &pattern, "*a", 2);
        buffer_add(arena, &text, "aaaa", 4);
    }
    buffer_add(arena, &pattern, "b", 1);
    CHECK(!pattern_matches_part(pattern.bytes, text.bytes));
}

TEST(versions_compare_by_number)
{
    CHECK(text_compare_versions("3679.0 (HSA1.1)", "3652.0 (HSA1.1)") > 0);
    CHECK(text_compare_versions("1.10", "1.9") > 0);
    CHECK(text_compare_versions("23.05.1", "23.5.1") == 0);
    CHECK(text_compare_versions("1.2", "1.2.1") < 0);
    CHECK(text_compare_versions("99999999999999999999999", "100000000000000000000000") < 0);
}

TEST(what_a_terminal_would_act_on_is_escaped)
{
    CHECK_TEXT(text_printable(arena, "a\x1b[2J\n\xC2\x9B\xFF"), "a\\x1b[2J\\x0a\\xc2\\x9b\\xff");
    CHECK_TEXT(text_printable(arena, "Radeon\xE2\x84\xA2 C:\\x"), "Radeon\xE2\x84\xA2 C:\\x");
}

TEST(only_well_formed_utf8_passes)
{
    CHECK(text_is_utf8("\xF0\x9F\x98\x80"));
    CHECK(!text_is_utf8("\xC0\xAF") && !text_is_utf8("\xED\xA0\x80") && !text_is_utf8("\xE2\x84"));
}

TEST(numbers_do_not_wrap)
{
    uint32_t number;
    CHECK(text_to_number("4294967295", 10, UINT32_MAX, &number) && number == UINT32_MAX);
    CHECK(!text_to_number("4294967296", 10, UINT32_MAX, &number));
    CHECK(!text_to_number("18446744073709551617", 10, UINT32_MAX, &number));
    CHECK(!text_to_number("", 10, 9, &number) && !text_to_number("1f", 10, 99, &number));
}

TEST(lines_keep_their_numbers)
{
    char bytes[] = "\xEF\xBB\xBF# \r\0\xFF\r\n\r\n\tone \r\n;two\nthree";
    struct lines lines;
    CHECK(lines_open(&lines, bytes, sizeof bytes - 1));
    CHECK_TEXT(lines_next(&lines), "one");
    CHECK(lines.number == 3);
    CHECK_TEXT(lines_next(&lines), "three");
    CHECK(lines.number == 5 && !lines_next(&lines));
}

#define CHECK_CONVERSION(input, expected)                                                          \
    CHECK_TEXT(utf16_lines_to_utf8(arena, input, sizeof(input) - 1).bytes, expected)

TEST(utf16_lines_become_utf8)
{
    CHECK_CONVERSION("", "");
    CHECK_CONVERSION("caf\xC3\xA9\r\nx", "caf\xC3\xA9\r\nx");
    CHECK_CONVERSION("one\r\nx\0y\0\r\0\n\0two\n", "one\r\nxy\r\ntwo\n");
    CHECK_CONVERSION("no endingx\0y\0\r\0\n\0", "no ending\nxy\r\n");
    /* U+4E0A has a newline's byte in it, and U+1F600 is a surrogate pair. */
    CHECK_CONVERSION("one\n#\0\x0A\x4E\x3D\xD8\x00\xDE\xE9\0\n\0",
                     "one\n#\xE4\xB8\x8A\xF0\x9F\x98\x80\xC3\xA9\n");
    CHECK_CONVERSION("\xFE\xFF\0x\0\n\0#\x4E\x0A", "\xEF\xBB\xBFx\n#\xE4\xB8\x8A");
}

static void note_release(void *count)
{
    ++*(int *)count;
}

static void ask_too_much(struct arena *arena, void *count)
{
    struct deferred deferred;
    arena_defer(arena, &deferred, note_release, count);
    arena_alloc(arena, SIZE_MAX / 2, 4);
    arena_run_deferred(arena, &deferred);
}

TEST(running_out_of_memory_releases_what_is_held)
{
    int releases = 0;
    CHECK(!arena_try(arena, ask_too_much, &releases) && releases == 1);
}
