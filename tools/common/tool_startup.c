#include "common/tool_startup.h"

#include "common/app.h"
#include "os/system.h"
#include "startup/probing.h"
#include "startup/startup.h"
#include "system/tool.h"

uint32_t tool_timeout_ms(const struct settings *settings)
{
    enum { DEFAULT_MS = 30000 };
    return settings->probe_timeout_ms ? settings->probe_timeout_ms : DEFAULT_MS;
}

static void end_probes(void *startup)
{
    probing_end(startup);
}

void tool_startup(struct arena *arena, struct startup *startup, const char *app, bool update_cache)
{
    *startup = (struct startup){apply_settings_of(arena, app), tool_library_path(arena), FOR_TOOL,
                                .adapters = os_adapters(arena, true), .has_adapters = true};
    startup_find_drivers(arena, startup);
    if (startup->settings.privilege == SETUID)
        startup->why_unprotected = "the process is privileged";
    else
        probing_set_up(arena, startup);
    if (!startup->prober.helper && startup->settings.privilege != SETUID)
        log_line(arena, &startup->settings.log, LOG_WARN,
                 "%s, so a broken driver will end this tool too", startup->why_unprotected);
    startup->prober.timeout_ms = tool_timeout_ms(&startup->settings);
    if (startup->prober.helper && update_cache)
        probing_open_cache(arena, startup);

    struct deferred ending;
    arena_defer(arena, &ending, end_probes, startup);
    startup_request_probes(arena, startup);
    while (startup_step(arena, startup))
        continue;
    arena_run_deferred(arena, &ending);
}

static void stop_probe(void *probe)
{
    probe_stop(probe);
}

struct probe probe_run(struct arena *arena, const struct prober *prober, const char *option,
                       string_list libraries,
                       void (*on_wait)(struct arena *, const struct probe *, void *), void *context)
{
    struct probe probe = probe_start(arena, prober, option, libraries);
    struct deferred stopping;
    arena_defer(arena, &stopping, stop_probe, &probe);
    while (!probe_advance(arena, prober, &probe)) {
        if (on_wait)
            on_wait(arena, &probe, context);
        os_children_wait(&probe.child, 1);
    }
    arena_run_deferred(arena, &stopping);
    return probe;
}
