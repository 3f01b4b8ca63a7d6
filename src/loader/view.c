#include "loader/view.h"

#include "driver/live.h"
#include "loader/configure.h"
#include "loader/report.h"
#include "os/process.h"

/* A lone platform that no rule can hide needs no rank, so its devices can wait for the program. */
static bool ranking_needs_devices(const struct view *view)
{
    const struct rules *rules = &view->settings.rules;
    return view->ranking.platforms.count + view->ranking.hidden.count > 1 ||
           rules->only.selectors.count || rules->hide.selectors.count;
}

/* In rank order, because some drivers load only if they come first. True if any facts changed. */
static bool open_visible_drivers(struct view *view)
{
    bool changed = false;
    FOR_EACH (ranked, view->ranking.platforms)
        if (!ranked->driver->open && ranked->driver->facts.status == DRIVER_WORKS)
            changed |= live_open(&view->arena, &view->survey, ranked->driver);
    return changed;
}

static void choose_default(struct view *view)
{
    size_t index = view->settings.default_platform;
    if (index && index >= view->platforms.count) {
        log_line(&view->arena, &view->settings.log, LOG_WARN,
                 "OCL_ICD_DEFAULT_PLATFORM: there is no platform %zu; the first is used", index);
        index = 0;
    }
    if (view->platforms.count)
        view->default_platform = view->platforms.items[index].handle;
}

void view_build(struct view *view)
{
    struct arena *arena = &view->arena;
    view->settings = configure(arena, NULL);
    view->survey = (struct survey){.settings = &view->settings, .library_path = os_own_path(arena)};
    /* Before any driver runs, since one may not return. Discovery can then add to the list. */
    report_problems(arena, &view->settings.log, view->settings.problems);
    view->settings.problems = (problem_list){0};
    survey_take(arena, &view->survey);
    report_problems(arena, &view->settings.log, view->settings.problems);
    do
        view->ranking = rank(arena, &view->survey.drivers, &view->settings.rules);
    while (open_visible_drivers(view) ||
           (ranking_needs_devices(view) && live_learn_devices(arena, &view->survey)));
    report_ranking(arena, &view->survey, &view->ranking);

    FOR_EACH (ranked, view->ranking.platforms)
        *LIST_ADD(arena, view->platforms) =
            (struct visible_platform){live_platform(ranked->driver, ranked->platform)->handle,
                                      ranked->driver, ranked->platform};
    choose_default(view);
}

void view_destroy(struct view *view)
{
    live_close_all(&view->survey);
    arena_free(&view->arena);
    *view = (struct view){0};
}

const struct visible_platform *view_find(const struct view *view, cl_platform_id handle)
{
    FOR_EACH (platform, view->platforms)
        if (platform->handle == handle)
            return platform;
    return NULL;
}
