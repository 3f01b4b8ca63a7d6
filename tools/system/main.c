/* The main() that all the tools share. It calls tool_main with an arena and UTF-8 arguments. */
#include "system/tool.h"

#include "base/pattern.h"
#include "os/system.h"

#include <stdio.h>
#include <stdlib.h>

struct invocation {
    char **vector;
    int status;
};

/* Turns /? and the like into --help, since Windows users ask for help that way. It stops at the
 * first word that is not an option, because later words may belong to a program that the tool
 * starts. */
static string_list with_windows_help(string_list arguments)
{
    FOR_EACH (word, arguments) {
        if (nocase_equal(*word, "/?") || nocase_equal(*word, "-?") || nocase_equal(*word, "/h") ||
            nocase_equal(*word, "/help"))
            *word = "--help";
        if (**word != '-' || nocase_equal(*word, "--"))
            break;
    }
    return arguments;
}

static void run(struct arena *arena, void *context)
{
    struct invocation *invocation = context;
    string_list arguments = tool_arguments(arena, invocation->vector);
    invocation->status = tool_main(arena, os_is_windows ? with_windows_help(arguments) : arguments);
}

int main(int count, char **vector)
{
    (void)count;
    struct arena arena = {0};
    struct invocation invocation = {vector, EXIT_FAILURE};
    if (!arena_try(&arena, run, &invocation))
        fputs("clshim: out of memory\n", stderr);
    arena_free(&arena);
    return invocation.status;
}
