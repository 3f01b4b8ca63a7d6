#include "system/tool.h"

#include "os/process.h"

int tool_usage_error(struct arena *arena, const char *tool, const char *message)
{
    os_write_error(arena, text_format(arena, "%s: %s\nTry '%s --help'.\n", tool,
                                      text_printable(arena, message), tool));
    return EXIT_USAGE;
}
