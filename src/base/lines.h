/* Reads the lines of a text file, whatever line endings and byte order marks its editor wrote. */
#pragma once

#include "base/text.h"

struct lines {
    char *next, *end;
    char terminator;
    unsigned number; /* the number of the line that was last returned */
    bool has_nul;    /* that line contains a NUL byte, so the string is only its start */
};

/* The bytes are edited in place, and a NUL must follow them. Returns false if they contain
 * UTF-16. */
bool lines_open(struct lines *lines, char *bytes, size_t size);
/* Returns the next line that is neither blank nor a # or ; comment, trimmed. Returns NULL at the
 * end. */
char *lines_next(struct lines *lines);
