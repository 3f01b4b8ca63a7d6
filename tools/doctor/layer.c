/* A layer in Windows' registry may still not load. On Linux, loader.c tries the layer. */
#include "doctor/checks.h"

#include "common/proof.h"
#include "os/system.h"

void check_layer(struct arena *arena, struct listing *listing)
{
    string_list layers = os_system_layers(arena);
    FOR_EACH (layer, layers) {
        if (!is_clshim_layer(*layer))
            continue;
        struct proof proof = prove_layer(arena, *layer);
        if (proof.state != LAYER_IN_EFFECT)
            problem_add(arena,
                        proof.state == LAYER_SWITCHED_OFF ? &listing->remarks : &listing->problems,
                        PROBLEM_LAYER_NOT_IN_EFFECT,
                        text_format(arena, "The layer %s is registered, but not in effect: %s.",
                                    *layer, proof.why),
                        proof.fix);
    }
}
