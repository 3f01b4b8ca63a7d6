#include "base/lines.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool has_utf16(const char *bytes, size_t size)
{
    /* Each line that Windows PowerShell's >> has added ends in these bytes. */
    for (size_t i = 0; i + 4 <= size; i++)
        if (memcmp(bytes + i, "\r\0\n\0", 4) == 0)
            return true;
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        return true;
    return size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
}

bool lines_open(struct lines *lines, char *bytes, size_t size)
{
    *lines = (struct lines){
        .next = bytes,
        .end = bytes + size,
        .terminator = memchr(bytes, '\n', size) ? '\n' : '\r',
    };
    return !has_utf16(bytes, size);
}

char *lines_next(struct lines *lines)
{
    while (lines->next < lines->end) {
        char *line = lines->next;
        char *end = memchr(line, lines->terminator, (size_t)(lines->end - line));
        if (!end)
            end = lines->end;
        *end = '\0';
        lines->next = end + 1;
        lines->number++;
        lines->has_nul = line + strlen(line) < end;
        /* A byte order mark may start any line, since users concatenate files. */
        while (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            line += strlen(BYTE_ORDER_MARK);
        line = text_trim(line);
        if (*line != '#' && *line != ';' && (*line || lines->has_nul))
            return line;
    }
    return NULL;
}
