/* clshim-set --fastest: tests the devices, and orders them by speed. */
#include "common/device_test.h"
#include "system/tool.h"
#include "set/choices.h"

#include <stdlib.h>

struct tested_choice {
    const struct choice *choice;
    struct test_result result;
};

/* A device that failed its test has a speed of 0, so it sorts last. */
static int fastest_first(const void *left, const void *right)
{
    const struct tested_choice *a = left, *b = right;
    int order = COMPARE(b->result.gflops, a->result.gflops);
    return order ? order : COMPARE(a->choice, b->choice);
}

static const char *outcome(struct arena *arena, const struct test_result *result)
{
    if (result->status != TEST_OK)
        return text_format(arena, "%s (%s)", test_status_word(result->status),
                           text_printable(arena, result->reason));
    return test_figures_text(arena, result);
}

const char *order_by_speed(struct arena *arena, const struct startup *startup, choice_list choices)
{
    ranked_list devices = {0};
    FOR_EACH (choice, choices)
        LIST_ADD(arena, devices)->candidate = choice->candidate;
    test_results results = test_devices(arena, startup, devices);

    LIST(struct tested_choice) tested_choices = {0};
    for (size_t i = 0; i < choices.count; i++)
        *LIST_ADD(arena, tested_choices) =
            (struct tested_choice){&choices.items[i], results.items[i]};
    LIST_SORT(tested_choices, fastest_first);

    string_list selectors = {0};
    FOR_EACH (tested, tested_choices) {
        tool_print(arena, text_format(arena, "%s: %s\n", tested->choice->label,
                                      outcome(arena, &tested->result)));
        if (tested->result.status == TEST_OK)
            *LIST_ADD(arena, selectors) = tested->choice->selector;
    }
    return selectors.count ? text_join(arena, selectors, ", ") : NULL;
}
