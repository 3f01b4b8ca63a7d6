/* Problems that the user can fix: their kinds, and lists of them. */
#pragma once

#include "base/text.h"

enum problem_code {
#define PROBLEM(code, name, severity, effect) PROBLEM_##code,
#include "policy/problem_table.h"
};

enum problem_severity { REPORT_AS_ERROR, REPORT_AS_REMARK };
enum problem_effect { COSTS_NO_DEVICE, MAY_COST_DEVICES };

/* A row of problem_table.h, which explains the fields. */
struct problem_kind {
    const char *name;
    enum problem_severity severity;
    enum problem_effect effect;
};

/* Indexed by enum problem_code. */
extern const struct problem_kind problem_kinds[];

struct problem {
    enum problem_code code;
    const char *message, *fix;
};

typedef LIST(struct problem) problem_list;

void problem_add(struct arena *arena, problem_list *problems, enum problem_code code,
                 const char *message, const char *fix);

/* Collects the errors in one source of settings: a file, a variable or an argument. */
struct complaints {
    problem_list *problems;
    const char *source;
    unsigned line; /* 0 outside a file */
    size_t count;
};

/* Returns "SOURCE" or "SOURCE:LINE". */
const char *complaints_location(struct arena *arena, const struct complaints *complaints);
/* Adds a `bad-config` problem that starts with the current location. */
PRINTF_LIKE(3)
void complain(struct arena *arena, struct complaints *complaints, const char *format, ...);
/* Whether the limit on errors is reached. Later errors are dropped, so a caller can skip its search
 * for a spelling suggestion. */
bool complaints_full(const struct complaints *complaints);
