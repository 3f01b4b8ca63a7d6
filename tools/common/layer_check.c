#include "common/layer_check.h"

#include "common/tool_startup.h"
#include "os/child.h"
#include "settings/configure.h"

#include <stdlib.h>

static void parse_reply(struct arena *arena, const char *text, struct layer_check *check)
{
    string_list lines = text_split(arena, text, "\n");
    FOR_EACH (line, lines) {
        const char *rest = *line + 1;
        if (**line == LINE_STATE)
            check->state = (enum layer_state)strtoul(rest, NULL, 10);
        else if (**line == LINE_WHY)
            check->why = rest;
        else if (**line == LINE_FIX)
            check->fix = rest;
        else if (**line == LINE_PLATFORM)
            *LIST_ADD(arena, check->platforms) = rest;
    }
}

static struct layer_check probe_is_blocked(struct arena *arena, const char *helper,
                                           const char *fault)
{
    const char *why = text_format(arena, "%s %s", text_printable(arena, helper), fault);
    return (struct layer_check){LAYER_BLOCKED, why,
                                "Install clshim again, and have Windows allow it.", .failure = why};
}

struct layer_check run_layer_check(struct arena *arena, const char *layer)
{
    struct helper_file helper = os_find_helper(arena, layer);
    if (helper.fault)
        return probe_is_blocked(arena, helper.path, helper.fault);
    /* The timeout is doubled, because the layer may itself have to wait for a driver that hangs. */
    struct settings settings = configure(arena, this_program(arena), layer);
    uint32_t timeout_ms = 2 * tool_timeout_ms(&settings);
    struct probe probe = probe_run(arena, &(struct prober){helper.path, .timeout_ms = timeout_ms},
                                   TASK_CHECK_LAYER, (string_list){&layer, .count = 1}, NULL, NULL);
    if (probe.outcome != PROBE_ANSWERED && !probe.failure)
        return probe_is_blocked(arena, helper.path, "cannot be run");

    struct layer_check check = {LAYER_STATE_UNKNOWN, .failure = probe.failure};
    parse_reply(arena, probe.reply.body.bytes, &check);
    if (check.state == LAYER_STATE_UNKNOWN) {
        check.why =
            text_format(arena, "a program %s", check.failure ? check.failure : "gave no answer");
        check.fix = "The system's loader opens every driver before any layer, so repair or remove "
                    "the one that `clshim-list --doctor` names.";
    }
    return check;
}
