/* Fixes that extend RUSTICL_ENABLE, the list of Mesa drivers that rusticl may use. */
#pragma once

#include "doctor/experiments.h"

/* The name of Mesa's driver for the CPU. */
#define MESA_CPU_DRIVER "llvmpipe"

/* Returns the names of Mesa's drivers for this machine's GPUs. */
string_list mesa_drivers_for_gpus(struct arena *arena, const struct doctor *doctor);
/* Returns a fix that adds these names to the list, and registers rusticl if nothing does. The fix
 * has no changes if rusticl is not installed, or if the list would stay as it is. */
struct fix fix_to_enable_mesa(struct arena *arena, const struct doctor *doctor, string_list names);
