#include "base/utf16.h"

#include <string.h>

#define UTF32_MARK "\xFF\xFE\0\0"

enum { BYTE_ORDER_MARK = 0xFEFF };

struct utf16_reader {
    const char *at, *end;
    bool is_big_endian;
};

/* Returns the code unit that many places ahead, or 0 past the end. */
static uint32_t peek_unit(struct utf16_reader reader, size_t index)
{
    if ((size_t)(reader.end - reader.at) < 2 * index + 2)
        return 0;
    const uint8_t *pair = (const uint8_t *)reader.at + 2 * index;
    return (uint32_t)(pair[reader.is_big_endian] | pair[!reader.is_big_endian] << 8);
}

/* Such a code unit has one NUL byte, which UTF-8 text never has. */
static bool is_latin1(uint32_t unit)
{
    return unit && unit <= 0xFF;
}

static bool starts_with_two_latin1_units(struct utf16_reader reader)
{
    return is_latin1(peek_unit(reader, 0)) && is_latin1(peek_unit(reader, 1));
}

/* Whether the line at the reader is UTF-16. If it is, the reader takes its byte order. A comment
 * may continue in any script, so only its first character is tested. */
static bool detect_utf16(struct utf16_reader *reader)
{
    uint32_t first = peek_unit(*reader, 0);
    if (reader->end - reader->at >= 4 && memcmp(reader->at, UTF32_MARK, 4) == 0)
        return false;
    if (first == BYTE_ORDER_MARK || first == '#' || first == ';' || first == '\n' ||
        starts_with_two_latin1_units(*reader))
        return true;
    struct utf16_reader swapped = {reader->at, reader->end, !reader->is_big_endian};
    if (peek_unit(swapped, 0) != BYTE_ORDER_MARK && !starts_with_two_latin1_units(swapped))
        return false;
    *reader = swapped;
    return true;
}

static void add_character(struct arena *arena, struct buffer *text, uint32_t character)
{
    static const uint8_t first_bytes[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t last = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    uint8_t bytes[4];
    for (size_t i = last; i > 0; i--, character >>= 6)
        bytes[i] = (uint8_t)(0x80 | (character & 0x3F));
    bytes[0] = (uint8_t)(first_bytes[last] | character);
    buffer_add(arena, text, bytes, last + 1);
}

/* Half of a surrogate pair becomes bytes that are not valid UTF-8, so its line is reported. */
static void convert_line(struct arena *arena, struct utf16_reader *reader, struct buffer *text)
{
    for (uint32_t character = 0; character != '\n' && reader->end - reader->at >= 2;) {
        uint32_t next = peek_unit(*reader, 1);
        character = peek_unit(*reader, 0);
        bool is_pair = (character & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00;
        if (is_pair)
            character = 0x10000 + ((character & 0x3FF) << 10 | (next & 0x3FF));
        reader->at += is_pair ? 4 : 2;
        add_character(arena, text, character);
    }
}

/* UTF-16 may have been added to a last line that had no line ending. It starts a new line then. */
static void copy_line(struct arena *arena, struct utf16_reader *reader, struct buffer *text)
{
    const char *start = reader->at, *newline = memchr(start, '\n', (size_t)(reader->end - start));
    const char *end = newline ? newline + 1 : reader->end;
    const char *nul = memchr(start, '\0', (size_t)(end - start));
    bool has_addition =
        nul && nul - 1 > start &&
        starts_with_two_latin1_units((struct utf16_reader){nul - 1, .end = reader->end});
    reader->at = has_addition ? nul - 1 : end;
    buffer_add(arena, text, start, (size_t)(reader->at - start));
    if (has_addition)
        buffer_add(arena, text, "\n", 1);
}

struct buffer utf16_lines_to_utf8(struct arena *arena, const char *bytes, size_t size)
{
    struct buffer text = {0};
    buffer_add(arena, &text, "", 0);
    for (struct utf16_reader reader = {bytes, .end = bytes + size}; reader.at < reader.end;) {
        if (detect_utf16(&reader))
            convert_line(arena, &reader, &text);
        else
            copy_line(arena, &reader, &text);
    }
    return text;
}
