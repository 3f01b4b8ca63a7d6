/* All that clshim-list has found out, and the wording that its outputs and the doctor share. */
#pragma once

#include "startup/state.h"
#include "policy/explain.h"
#include "policy/unique.h"

struct listing {
    struct startup startup;
    problem_list problems, remarks;
    const char *app; /* as --app gave it, or NULL */
};

typedef LIST(const struct driver *) driver_order;

/* A driver as a whole: a word for programs to test, and a reason for people. */
struct summary {
    const char *status, *reason;
    bool shown;
};

struct summary driver_summary(struct arena *arena, const struct listing *listing,
                              const struct driver *driver);
bool driver_has_fault(const struct driver *driver);
/* Whether the tool gave up on the driver, where a program would go on waiting. */
bool programs_wait_for(const struct settings *settings, const struct driver *driver);
/* Whether clshim uses it though nothing registers it. */
bool driver_is_adopted(const struct driver *driver);
/* Whether it has a load time. */
bool driver_was_asked(const struct driver *driver);
const char *driver_sources(struct arena *arena, const struct driver *driver);
/* The drivers in the order of their best platforms, then those without, by name. */
driver_order drivers_in_order(struct arena *arena, const struct listing *listing);
