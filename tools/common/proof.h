/* Whether the system's own loader takes the layer, as seen in a child process that loads it. */
#pragma once

#include "base/text.h"
#include "startup/own_layer.h"

/* The helper's task. It answers in lines, each of which starts with one of these letters. */
#define TASK_PROVE "--prove"
enum { LINE_STATE = 'S', LINE_WHY = 'W', LINE_FIX = 'F', LINE_PLATFORM = 'P' };

enum layer_state {
    LAYER_UNPROVED, /* the child ended before it could tell */
    LAYER_IN_EFFECT,
    LAYER_SWITCHED_OFF, /* by the user's own setting */
    LAYER_NOT_LOADED,
    LAYER_BLOCKED, /* Windows refuses it or its helper, which can bring up a dialog in any program
                    */
};

struct proof {
    enum layer_state state;
    const char *why, *fix; /* a clause and a sentence; NULL if it is in effect */
    string_list platforms; /* each with its devices, in the order that a program gets */
    const char *failure;   /* "crashed with ... while ...", or NULL if the child listed them all */
};

/* Through the helper that goes with this layer, so for programs of the layer's width. */
struct proof prove_layer(struct arena *arena, const char *layer);

/* The child's side, in helper/windows/witness.c. */
int witness_layer(struct arena *arena, const char *layer);
