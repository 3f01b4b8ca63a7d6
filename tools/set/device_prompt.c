/* Asks the user on the terminal which device should come first. */
#include "system/tool.h"
#include "set/choices.h"

#include <stdio.h>
#include <string.h>

/* Returns the line that the user typed, or an empty string at the end of the input. */
static const char *read_answer(struct arena *arena)
{
    struct buffer line = {0};
    buffer_add(arena, &line, "", 0);
    for (int c; (c = getchar()) != '\n';) {
        if (c == EOF) {
            tool_print(arena, "\n");
            return "";
        }
        buffer_add(arena, &line, &(char){(char)c}, 1);
    }
    return text_trim(line.bytes);
}

const char *pick_device(struct arena *arena, choice_list choices)
{
    for (size_t i = 0; i < choices.count; i++)
        tool_print(arena, text_format(arena, "%3zu  %s  %s\n", i + 1, choices.items[i].label,
                                      choices.items[i].selector));
    for (;;) {
        tool_print(arena, text_format(
                              arena, "Which device should come first? (1-%zu, or Enter to cancel) ",
                              choices.count));
        const char *answer = read_answer(arena);
        uint32_t number;
        if (!*answer || strcmp(answer, "q") == 0)
            return NULL;
        if (text_to_number(answer, 10, (uint32_t)choices.count, &number) && number)
            return choices.items[number - 1].selector;
        tool_print(arena, text_format(arena, "\"%s\" is not one of the numbers.\n",
                                      text_printable(arena, answer)));
    }
}
