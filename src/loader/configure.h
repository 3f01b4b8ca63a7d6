#pragma once

#include "policy/settings.h"

/* Reads this process's settings. With a program name, they are as that program would have them. */
struct settings configure(struct arena *arena, const char *program_name);
