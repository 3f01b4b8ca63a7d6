#include "entry/lifecycle.h"

#include "entry/current.h"
#include "entry/routes.h"
#include "view/device_set.h"
#include "startup/opening.h"
#include "startup/layer_stack.h"
#include "startup/probing.h"
#include "startup/startup.h"
#include "os/library.h"
#include "os/shutdown.h"

static struct loader {
    struct arena arena;
    struct startup startup;
    struct layer *top_layer;
} loader;

static void stop_top_layer(bool unload)
{
    const struct layer *layer = loader.top_layer;
    loader.top_layer = layer->beneath;
    routes_set_through(layer->beneath ? &layer->beneath->calls : &checked_calls);
    layer_stop(layer, unload && !loader.startup.settings.keep_libraries);
}

/* Resets the state without freeing it. Forwarding still works, since it uses only static memory. */
static void forget_state(cl_int failure)
{
    routes_set_through(&checked_calls);
    current_withdraw(failure);
    loader = (struct loader){0};
}

static void tear_down(cl_int failure)
{
    while (loader.top_layer)
        stop_top_layer(true);
    if (current_view())
        device_sets_free(current_view());
    struct loader old = loader;
    forget_state(failure);
    probing_end(&old.startup);
    opening_close_all(&old.startup);
    arena_free(&old.arena);
}

/* Removes the legacy layers, and the layers above them, from the call path. A legacy layer's own
 * exit handler runs next, and no call may reach the layer after that. */
static void at_exit(void)
{
    while (layers_any_legacy(loader.top_layer))
        stop_top_layer(false);
}

static void unload(void)
{
    tear_down(CL_PLATFORM_NOT_FOUND_KHR);
}

/* Frees the state only on unload. When the process ends, other threads and destructors may still
 * call OpenCL, so only the layers are stopped. */
static void at_end(bool unloading)
{
    if (unloading && !loader.startup.settings.legacy_termination)
        gate_close(unload);
    while (loader.top_layer)
        stop_top_layer(false);
}

static void start_layers(struct arena *arena, const struct settings *settings)
{
    layers_start(arena, settings, &checked_calls, &loader.top_layer);
    if (loader.top_layer)
        routes_set_through(&loader.top_layer->calls);
    else
        routes_set_direct();
    /* A legacy layer may call into this library for as long as the process lives. */
    if (settings->legacy_termination || layers_any_legacy(loader.top_layer))
        os_pin_library_holding(&loader);
}

static void begin_startup(struct arena *arena, void *unused)
{
    (void)unused;
    startup_configure(arena, &loader.startup, SET_ENV);
    startup_find_drivers(arena, &loader.startup);
    startup_protect(arena, &loader.startup, UNPRIVILEGED);
}

static void continue_startup(struct arena *arena, void *unused)
{
    (void)unused;
    if (!current_advance(arena, &loader.startup))
        return;
    start_layers(arena, &loader.startup.settings);
    os_watch_shutdown(at_exit, at_end);
}

enum startup_progress lifecycle_step(bool first)
{
    if (first)
        /* The child of a fork may inherit half-built state. */
        forget_state(CL_PLATFORM_NOT_FOUND_KHR);
    if (arena_try(&loader.arena, first ? begin_startup : continue_startup, NULL))
        return current_view() ? START_DONE : START_UNFINISHED;
    tear_down(CL_OUT_OF_HOST_MEMORY);
    return START_FAILED;
}
