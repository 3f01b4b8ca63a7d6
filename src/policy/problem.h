/* Something wrong that the user can fix. */
#pragma once

#include "base/text.h"

enum problem_code {
    PROBLEM_BAD_CONFIG,
    PROBLEM_IGNORED_VARIABLE,
    PROBLEM_UNMATCHED_RULE,
    PROBLEM_MISSING_LIBRARY,
    PROBLEM_WRONG_ARCHITECTURE,
    PROBLEM_NOT_A_DRIVER,
    PROBLEM_DUPLICATE_REGISTRATION,
    PROBLEM_DRIVER_CRASHED,
    PROBLEM_DRIVER_HUNG,
    PROBLEM_DRIVER_CONFLICT,
    PROBLEM_LIBRARY_CONFLICT,
    PROBLEM_STALE_CACHE,
    PROBLEM_UNREGISTERED_DRIVER,
    PROBLEM_NO_PERMISSION,
    PROBLEM_GPU_WITHOUT_DRIVER,
    PROBLEM_SHADOWED_LOADER,
    PROBLEM_LAYER_NOT_IN_EFFECT,
    PROBLEM_NO_DEVICE,
    PROBLEM_DRIVER_VARIABLE,
    PROBLEM_NO_PROBE,
    /* Nothing is broken, so these leave the doctor's exit status alone. */
    REMARK_SLOW_DRIVER,
    REMARK_NO_CACHE,
    REMARK_NO_PROC,
    REMARK_GPU_NOT_FIRST,
    REMARK_IDLE_DRIVER,
    REMARK_PROGRAM_NOT_TRIED,
};

struct problem {
    enum problem_code code;
    const char *message, *fix;
};

typedef LIST(struct problem) problem_list;

void problem_add(struct arena *arena, problem_list *problems, enum problem_code code,
                 const char *message, const char *fix);

/* Collects what is wrong with one source of settings: a file, a variable or an argument. */
struct complaints {
    problem_list *problems;
    const char *source;
    unsigned line; /* 0 outside a file */
    size_t count;
};

/* SOURCE or SOURCE:LINE. */
const char *complaints_location(struct arena *arena, const struct complaints *complaints);
PRINTF_LIKE(3)
void complain(struct arena *arena, struct complaints *complaints, const char *format, ...);
/* After a screenful, no more are listed, and none is worth the search for a suggestion. */
bool complaints_full(const struct complaints *complaints);
