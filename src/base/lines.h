/* The lines of a text file, as editors really save them. */
#pragma once

#include "base/text.h"

struct lines {
    char *next, *end;
    char terminator;
    unsigned number; /* of the line last returned */
    bool has_nul;    /* that line holds a NUL byte, so the string is only its start */
};

/* Edits the bytes in place; a NUL must follow them. False if they hold UTF-16. */
bool lines_open(struct lines *lines, char *bytes, size_t size);
/* The next line that is neither blank nor a # or ; comment, trimmed; NULL at the end. */
char *lines_next(struct lines *lines);
