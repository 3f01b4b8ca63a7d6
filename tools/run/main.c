/* clshim-run: runs one program under clshim, with nothing installed. */
#include "base/version.h"
#include "common/rule_options.h"
#include "run/launch.h"
#include "system/tool.h"

#include <stdlib.h>

static const char help[] =
    "Usage: clshim-run [--prefer LIST] [--only LIST] [--hide LIST] [--explain]\n"
    "                  [--] PROGRAM [ARGUMENT...]\n"
    "Runs one program with clshim's rules for its OpenCL devices.\n"
    "\n"
    "      --prefer LIST  these devices go first\n"
    "      --only LIST    only these devices remain\n"
    "      --hide LIST    these devices disappear\n"
    "      --explain      afterwards, say which rules and devices each process got\n"
    "  -h, --help         print this text\n"
    "      --version      print the version\n"
    "\n"
    "A LIST holds selectors such as intel-dgfx, nvidia or cpu, separated by commas.\n"
    "The exit status is the program's; 2 for a usage error, 125 if clshim's library is missing,\n"
    "126 if the program cannot run, 127 if it is not found.\n";

enum { ARGUMENT_EXPLAIN = FIRST_TOOL_ARGUMENT };

static const struct option long_options[] = {
    {"explain", no_argument, NULL, ARGUMENT_EXPLAIN},
    {"prefer", required_argument, NULL, ARGUMENT_PREFER},
    {"only", required_argument, NULL, ARGUMENT_ONLY},
    {"hide", required_argument, NULL, ARGUMENT_HIDE},
    {"help", no_argument, NULL, ARGUMENT_HELP},
    {"version", no_argument, NULL, ARGUMENT_VERSION},
    {NULL, 0, NULL, 0},
};

static int print(struct arena *arena, const char *text)
{
    return tool_print(arena, text) ? EXIT_SUCCESS : EXIT_OWN_FAULT;
}

int tool_main(struct arena *arena, string_list words)
{
    static const struct command_syntax syntax = {"h", long_options, .operand_ends_options = true};
    struct rule_options rules = {0};
    string_list command = {0};
    bool explain = false;
    argument_list arguments = parse_arguments(arena, words, &syntax);
    FOR_EACH (argument, arguments) {
        const char *error = NULL;
        switch (argument->id) {
        case ARGUMENT_HELP:
            return print(arena, help);
        case ARGUMENT_VERSION:
            return print(arena, "clshim-run " CLSHIM_VERSION "\n");
        case ARGUMENT_EXPLAIN:
            explain = true;
            break;
        case ARGUMENT_OPERAND:
            *LIST_ADD(arena, command) = argument->value;
            break;
        default:
            error = rule_options_take(arena, &rules, argument);
        }
        if (error)
            return tool_usage_error(arena, "clshim-run", error);
    }
    if (!command.count)
        return tool_usage_error(arena, "clshim-run", "no program to run");
    return launch(arena, command, explain);
}
