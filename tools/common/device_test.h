/* Tests one device in a child process: builds kernels, checks their results, and times them. */
#pragma once

#include "common/test_protocol.h"
#include "startup/state.h"

struct test_result {
    enum test_status status;
    const char *stage;       /* the last stage, such as "making a queue" or "finished" */
    const char *reason;      /* why it failed, perhaps in a driver's words; or "" */
    double gflops, gb_per_s; /* 0 unless the test passed */
};

typedef LIST(struct test_result) test_results;

/* Returns one result for each device, at the same index. Each device gets its own process and its
 * own probe_timeout. If standard error is a terminal, progress is shown there and then erased. */
test_results test_devices(struct arena *arena, const struct startup *startup, ranked_list devices);

/* Returns "ok", "wrong-result", "failed", "crashed", "hung" or "no-compiler". */
const char *test_status_word(enum test_status status);
/* Formats a figure with at least three significant digits, and no exponent. */
const char *test_figure_text(struct arena *arena, double figure);
/* Formats both figures of a result, with their units. */
const char *test_figures_text(struct arena *arena, const struct test_result *result);
