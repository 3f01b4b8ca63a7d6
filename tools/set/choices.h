/* Lists the devices that `prefer` can put first, and chooses among them. */
#pragma once

#include "startup/state.h"

struct choice {
    struct candidate candidate;
    const char *selector;
    const char *label; /* This is safe to print. */
};

typedef LIST(struct choice) choice_list;

/* Returns the visible devices in order, followed by those that `only = best` would keep if they
 * came first. */
choice_list find_choices(struct arena *arena, const struct startup *startup);
/* Returns the device's name, kind and driver, as text that is safe to print. */
const char *device_label(struct arena *arena, const struct candidate *candidate);

/* Asks the user on the terminal. Returns the device's selector, or NULL if the user cancels. It is
 * defined in device_prompt.c. */
const char *pick_device(struct arena *arena, choice_list choices);
/* Tests each device, and prints the results. Returns the selectors of the devices that work,
 * fastest first, or NULL if none works. It is defined in fastest.c. */
const char *order_by_speed(struct arena *arena, const struct startup *startup, choice_list choices);
