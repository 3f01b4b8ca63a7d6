/* Which program the settings are for. */
#pragma once

#include "policy/settings.h"

struct program {
    const char *executable; /* its real path, or only a name; may be NULL */
    string_list names;      /* all that [app] may call it: its links, and an interpreter's script */
    const char *script;     /* what an interpreter or Wine is running; otherwise NULL */
    const char *pyopencl_home; /* where PyOpenCL is installed, or NULL */
};

struct program this_program(struct arena *arena);
/* The processes that started this one, nearest first. */
ancestor_list ancestors_of_this_program(struct arena *arena);
/* Adds the path as it is written, and the one that its links lead to. */
void program_add_name(struct arena *arena, struct program *program, const char *path);
