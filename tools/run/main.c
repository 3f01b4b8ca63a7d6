/* clshim-run: runs one program under clshim, with nothing installed. */
#include "base/version.h"
#include "common/rule_options.h"
#include "run/launch.h"
#include "system/tool.h"

#include <stdlib.h>
#include <string.h>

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

int tool_main(struct arena *arena, string_list arguments)
{
    struct rule_options rules = {0};
    bool explain = false;
    size_t i = 0;
    for (; i < arguments.count && arguments.items[i][0] == '-'; i++) {
        const char *option = arguments.items[i];
        if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
            return tool_print(arena, help) ? EXIT_SUCCESS : EXIT_OWN_FAULT;
        if (strcmp(option, "--version") == 0)
            return tool_print(arena, "clshim-run " CLSHIM_VERSION "\n") ? EXIT_SUCCESS
                                                                        : EXIT_OWN_FAULT;
        if (strcmp(option, "--") == 0) {
            i++;
            break;
        }
        if (strcmp(option, "--explain") == 0) {
            explain = true;
            continue;
        }
        const char *complaint = rule_options_take(arena, &rules, arguments, &i);
        if (complaint)
            return tool_usage_error(arena, "clshim-run", complaint);
    }
    if (i == arguments.count)
        return tool_usage_error(arena, "clshim-run", "no program to run");
    return launch(arena, (string_list){arguments.items + i, .count = arguments.count - i}, explain);
}
