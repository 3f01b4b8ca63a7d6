/* The platforms and devices that the program sees. Once built, the list of platforms never
 * changes, and may be read without the lock; all that concerns devices needs it. */
#pragma once

#include "driver/survey.h"
#include "policy/rank.h"

struct visible_platform {
    cl_platform_id handle;
    const struct driver *driver;
    const struct platform *facts;
};

struct view {
    struct arena arena;
    struct settings settings;
    struct survey survey;
    struct ranking ranking;
    bool ranking_is_stale; /* memory ran out between a change of facts and the new ranking */
    LIST(struct visible_platform) platforms;
    cl_platform_id default_platform;
};

/* Runs inside an arena_try on the view's own arena. */
void view_build(struct view *view);
void view_destroy(struct view *view);

const struct visible_platform *view_find(const struct view *view, cl_platform_id handle);
