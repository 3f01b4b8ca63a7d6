/* Checks that a path can be written in the ANSI code page, which the Khronos loader uses to open a
 * layer. */
#pragma once

#include "os/windows/win32.h"

#include <string.h>

static inline bool fits_code_page(struct arena *arena, const char *path)
{
    char *narrow = arena_alloc(arena, MAX_WIDE_LENGTH, 1);
    wchar_t *back = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *back);
    WideCharToMultiByte(CP_ACP, 0, to_wide(arena, path), -1, narrow, MAX_WIDE_LENGTH, NULL, NULL);
    MultiByteToWideChar(CP_ACP, 0, narrow, -1, back, MAX_WIDE_LENGTH);
    return strcmp(from_wide(arena, back), path) == 0;
}
