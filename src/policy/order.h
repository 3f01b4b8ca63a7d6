/* Comparison functions for ranked devices. Both orders are total, and neither depends on the order
 * of the input. */
#pragma once

#include "policy/ranked.h"
#include "policy/settings.h"

/* These are for qsort, on an array of struct ranked_device. */
int order_across_platforms(const void *left, const void *right);
int order_within_platform(const void *left, const void *right);

void order_set_hardware_keys(struct ranked_device *ranked, const struct rules *rules);
