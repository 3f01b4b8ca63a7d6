/* Finds the names by which an [app] section can refer to a program. */
#pragma once

#include "policy/settings.h"

struct program {
    const char *executable; /* its real path or just its name; may be NULL */
    /* The names that [app] matches, including links and an interpreter's script. */
    string_list names;
    const char *script;        /* the file that an interpreter or Wine runs, or NULL */
    const char *pyopencl_home; /* where PyOpenCL is installed, or NULL */
};

struct program this_program(struct arena *arena);
/* Returns the processes that started this one, nearest first. */
ancestor_list ancestors_of_this_program(struct arena *arena);
/* Adds two names: the absolute form of the path, and the same with its links resolved. */
void program_add_name(struct arena *arena, struct program *program, const char *path);
