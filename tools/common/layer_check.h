/* On Windows, checks whether the system's own loader takes the layer, by loading that loader in a
 * child process. */
#pragma once

#include "base/text.h"
#include "startup/own_layer.h"

/* The option that makes clshim-probe run the check. It answers in lines, each of which starts with
 * one of these letters. */
#define TASK_CHECK_LAYER "--check-layer"
enum { LINE_STATE = 'S', LINE_WHY = 'W', LINE_FIX = 'F', LINE_PLATFORM = 'P' };

enum layer_state {
    LAYER_STATE_UNKNOWN, /* the child ended before it answered */
    LAYER_IN_EFFECT,
    LAYER_SWITCHED_OFF, /* by the user's own setting */
    LAYER_NOT_LOADED,
    LAYER_BLOCKED, /* Windows refuses the layer or its probe, perhaps with a dialog */
};

struct layer_check {
    enum layer_state state;
    const char *why, *fix; /* a clause and a sentence; NULL if the layer is in effect */
    string_list platforms; /* each with its devices, in the order that a program gets */
    const char *failure;   /* "crashed with ... while ...", or NULL if the child finished */
};

/* Runs the clshim-probe that is beside the layer, so the result holds for programs of the layer's
 * word size. */
struct layer_check run_layer_check(struct arena *arena, const char *layer);

/* The part that runs in clshim-probe; see clshim-probe/windows/layer_check.c. Returns the exit
 * status. */
int layer_check_main(struct arena *arena, const char *layer);
