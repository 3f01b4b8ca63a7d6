#include "system/tool.h"

#include "os/process.h"

#include <string.h>

int tool_usage_error(struct arena *arena, const char *tool, const char *message)
{
    os_write_error(arena, text_format(arena, "%s: %s\nTry '%s --help'.\n", tool,
                                      text_printable(arena, message), tool));
    return EXIT_USAGE;
}

bool tool_option(string_list arguments, size_t *index, const char *name, const char **value)
{
    const char *argument = arguments.items[*index];
    size_t length = strlen(name);
    if (strncmp(argument, name, length) != 0 || (argument[length] && argument[length] != '='))
        return false;
    if (argument[length])
        *value = argument + length + 1;
    else
        *value = *index + 1 < arguments.count ? arguments.items[++*index] : NULL;
    return true;
}
