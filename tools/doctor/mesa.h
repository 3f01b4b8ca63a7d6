/* Experiments with the variable that lists the Mesa drivers for rusticl to use. */
#pragma once

#include "doctor/lab.h"

/* What Mesa calls its driver for the CPU. */
#define MESA_CPU_WORD "llvmpipe"

/* What Mesa calls its drivers for this machine's GPUs. */
string_list mesa_words_for_gpus(struct arena *arena, const struct lab *lab);
/* Adds these words to the list, and registers rusticl if nothing does. The remedy has no changes if
 * rusticl is not installed, or if the list would stay as it is. */
struct remedy remedy_to_enable(struct arena *arena, const struct lab *lab, string_list words);
