/* The processes that started this one, and their command lines. */
#pragma once

#include "base/text.h"

struct process_info {
    unsigned long id;       /* 0 for this process */
    const char *executable; /* NULL if it is unknown */
    const char *folder;     /* the working directory, or NULL */
};

typedef LIST(struct process_info) process_info_list;

/* Limits the search, because a reused process id could make the chain of parents a loop. */
enum { MAX_ANCESTORS = 128 };

/* Returns the parent, the grandparent and so on, as far as they are still running. */
process_info_list os_ancestors(struct arena *arena);
/* Returns a process's command line, including the program's name. It is empty if it is unknown. */
string_list os_arguments(struct arena *arena, unsigned long id);
