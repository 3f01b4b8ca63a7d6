/* The processes that started this one, and their command lines. */
#pragma once

#include "base/text.h"

struct process_info {
    unsigned long id;       /* 0 for this process */
    const char *executable; /* NULL if the system does not tell */
    const char *folder;     /* its working directory; NULL if the system does not tell */
};

typedef LIST(struct process_info) process_info_list;

/* The search ends here, since an id that was used again could otherwise make it a loop. */
enum { MAX_ANCESTORS = 128 };

/* The parent first, and so on up, as far as they are still running. */
process_info_list os_ancestors(struct arena *arena);
/* The command line, from the program's name on. Empty if the system does not tell. */
string_list os_arguments(struct arena *arena, unsigned long id);
