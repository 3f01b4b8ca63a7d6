/* A driver that crashes on one of several GPUs, and the mask that keeps it off that one. */
#pragma once

#include "doctor/lab.h"

/* Reports each crash that a mask ends. */
void check_gpu_masks(struct arena *arena, struct lab *lab);
/* The name of the mask that is set for this working driver, if it crashes without it; or NULL. */
const char *mask_against_crash(struct arena *arena, struct lab *lab, const struct driver *driver);
