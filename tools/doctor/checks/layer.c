/* Reports a layer that is in Windows' registry, but that the system's loader does not load. On
 * Linux, loader.c tries the layer. */
#include "doctor/checks.h"

#include "common/layer_check.h"
#include "os/system.h"

void check_layer(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    string_list layers = os_system_layers(arena);
    FOR_EACH (layer, layers) {
        if (!is_clshim_layer(*layer))
            continue;
        struct layer_check check = run_layer_check(arena, *layer);
        if (check.state == LAYER_IN_EFFECT)
            continue;
        const char *message = text_format(
            arena, "The layer %s is registered, but not in effect: %s.", *layer, check.why);
        if (check.state == LAYER_SWITCHED_OFF)
            add_harmless_finding(arena, listing, PROBLEM_LAYER_NOT_IN_EFFECT, message, check.fix);
        else
            add_finding(arena, listing, PROBLEM_LAYER_NOT_IN_EFFECT, message, check.fix);
    }
}
