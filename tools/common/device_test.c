#include "common/device_test.h"

#include "common/progress.h"
#include "common/tool_startup.h"
#include "policy/explain.h"
#include "system/tool.h"

#include <string.h>

#define FIRST_STAGE "starting"

static const char *task_for(struct arena *arena, const struct candidate *candidate)
{
    return text_format(arena, TASK_TEST "=%td.%td.%x",
                       candidate->platform - candidate->driver->facts.platforms.items,
                       candidate->device - candidate->platform->devices.items,
                       (unsigned)device_fingerprint(candidate->platform, candidate->device));
}

static struct test_result result_of(struct arena *arena, const struct probe *probe)
{
    const char *stage = probe->reply.stage ? probe->reply.stage : FIRST_STAGE;
    const struct buffer *body = &probe->reply.body;
    struct test_reply reply = {.status = TEST_STATUS_COUNT};
    if (probe->outcome == PROBE_ANSWERED && body->size >= sizeof reply)
        memcpy(&reply, body->bytes, sizeof reply);
    if (reply.status == TEST_OK)
        return (struct test_result){TEST_OK, "finished", "", reply.gflops, reply.gb_per_s};
    if (reply.status < TEST_STATUS_COUNT)
        return (struct test_result){
            (enum test_status)reply.status, stage,
            .reason = text_format(arena, "while %s: %s", stage, body->bytes + sizeof reply)};
    enum test_status status = TEST_FAILED;
    if (probe->outcome == PROBE_CRASHED)
        status = TEST_CRASHED;
    else if (probe->outcome == PROBE_HUNG)
        status = TEST_HUNG;
    return (struct test_result){status, stage,
                                .reason = probe->failure ? probe->failure
                                                         : "clshim-probe could not run the test"};
}

struct progress {
    const char *title, *device, *stage;
};

static void show_stage(struct arena *arena, const struct probe *probe, void *context)
{
    struct progress *progress = context;
    if (probe->reply.stage != progress->stage)
        show_progress(arena, text_format(arena, "%s, %s: %s", progress->title, probe->reply.stage,
                                         progress->device));
    progress->stage = probe->reply.stage;
}

static struct test_result test_device(struct arena *arena, const struct startup *startup,
                                      const struct candidate *candidate, const char *title)
{
    if (!startup->prober.helper)
        return (struct test_result){TEST_FAILED, FIRST_STAGE,
                                    .reason = "there is no clshim-probe to run the test in"};
    const char *library = driver_probe_name(arena, candidate->driver);
    struct progress progress = {title, candidate_name(arena, candidate), NULL};
    struct probe probe = probe_run(arena, &startup->prober, task_for(arena, candidate),
                                   (string_list){&library, .count = 1}, show_stage, &progress);
    show_progress(arena, "");
    return result_of(arena, &probe);
}

test_results test_devices(struct arena *arena, const struct startup *startup, ranked_list devices)
{
    test_results results = {0};
    FOR_EACH (ranked, devices) {
        const char *title =
            text_format(arena, "Testing %zu of %zu", results.count + 1, devices.count);
        struct test_result result = test_device(arena, startup, &ranked->candidate, title);
        *LIST_ADD(arena, results) = result;
    }
    return results;
}

const char *test_status_word(enum test_status status)
{
    static const char *const words[TEST_STATUS_COUNT] = {
        [TEST_OK] = "ok",         [TEST_WRONG_RESULT] = "wrong-result",
        [TEST_FAILED] = "failed", [TEST_CRASHED] = "crashed",
        [TEST_HUNG] = "hung",     [TEST_NO_COMPILER] = "no-compiler",
    };
    return words[status];
}

const char *test_figure_text(struct arena *arena, double figure)
{
    enum { MOST_DECIMALS = 9 };
    int decimals = 0;
    for (uint64_t scale = 1; figure * (double)scale < 100 && decimals < MOST_DECIMALS; scale *= 10)
        decimals++;
    return text_format(arena, "%.*f", decimals, figure);
}

const char *test_figures_text(struct arena *arena, const struct test_result *result)
{
    return text_format(arena, "%s GFLOPS, %s GB/s", test_figure_text(arena, result->gflops),
                       test_figure_text(arena, result->gb_per_s));
}
