/* A one-line progress message on standard error. */
#pragma once

#include "os/process.h"
#include "system/tool.h"

/* On a terminal, replaces the previous progress line; "" clears it. Line wrapping is turned off for
 * the line, so that the next one can replace all of it. */
static inline void show_progress(struct arena *arena, const char *line)
{
    if (tool_errors_go_to_terminal())
        os_write_error(
            arena, text_format(arena, "\r\x1b[K\x1b[?7l%s\x1b[?7h", text_printable(arena, line)));
}
