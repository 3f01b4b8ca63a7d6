/* What the library says about its start-up. */
#pragma once

#include "driver/survey.h"
#include "policy/rank.h"

/* Malformed settings, at the default level. */
void report_problems(struct arena *arena, const struct log *log, problem_list problems);
/* Drivers that were left out, and at `info` every decision. */
void report_ranking(struct arena *arena, const struct survey *survey,
                    const struct ranking *ranking);
