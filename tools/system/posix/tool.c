#include "system/tool.h"

#include "os/files.h"
#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

string_list tool_arguments(struct arena *arena, char **vector)
{
    string_list arguments = {0};
    for (char **argument = vector; *argument; argument++)
        if (argument > vector)
            *LIST_ADD(arena, arguments) = *argument;
    return arguments;
}

bool tool_print(struct arena *arena, const char *text)
{
    (void)arena;
    return fputs(text, stdout) >= 0 && fflush(stdout) == 0;
}

static bool supports_escape_codes(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool tool_output_has_colour(void)
{
    return supports_escape_codes(STDOUT_FILENO);
}

bool tool_errors_go_to_terminal(void)
{
    return supports_escape_codes(STDERR_FILENO);
}

void tool_set_variable(struct arena *arena, const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        arena_exhausted(arena);
}

const char *tool_library_path(struct arena *arena)
{
    /* The first path is for an installed tool, which is in the library's directory and has a link
     * in bin/. The second is for a copy of the tool in bin/, and the third for the build tree. */
    static const char *const places[] = {"libOpenCL.so.1", "../lib/clshim/libOpenCL.so.1",
                                         "../lib/libOpenCL.so.1"};
    const char *self = os_program_path(arena);
    for (size_t i = 0; self && i < COUNT_OF(places); i++) {
        /* Only clshim's folder has clshim-probe. A folder without it may hold the system's
         * loader. */
        const char *path = os_real_path(arena, path_beside(arena, self, places[i]));
        if (path && os_file_info(arena, path_beside(arena, path, "clshim-probe")).type == PATH_FILE)
            return path;
    }
    return NULL;
}
