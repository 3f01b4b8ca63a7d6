#include "system/tool.h"

#include "os/files.h"
#include "os/process.h"
#include "os/windows/win32.h"

string_list tool_arguments(struct arena *arena, char **narrow)
{
    (void)narrow; /* main's arguments are in the ANSI code page, which loses characters. */
    string_list words = split_command_line(arena, GetCommandLineW());
    return words.count ? (string_list){words.items + 1, .count = words.count - 1} : words;
}

bool tool_print(struct arena *arena, const char *text)
{
    return write_text(arena, STD_OUTPUT_HANDLE, text);
}

static bool supports_escape_codes(DWORD stream)
{
    HANDLE output = GetStdHandle(stream);
    DWORD mode;
    return GetConsoleMode(output, &mode) &&
           SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool tool_output_has_colour(void)
{
    return supports_escape_codes(STD_OUTPUT_HANDLE);
}

bool tool_errors_go_to_terminal(void)
{
    return supports_escape_codes(STD_ERROR_HANDLE);
}

void tool_set_variable(struct arena *arena, const char *name, const char *value)
{
    if (!SetEnvironmentVariableW(to_wide(arena, name), to_wide(arena, value)))
        arena_exhausted(arena);
}

const char *tool_library_path(struct arena *arena)
{
    const char *self = os_own_path(arena);
    return self ? path_beside(arena, self, "OpenCL.dll") : NULL;
}
