/* What the dynamic linker would do for another program. Runs none of that program's code. */
#pragma once

#include "base/text.h"

/* The OpenCL loader that the executable gets, if that is not the one that any other would get. */
const char *os_loader_brought_by(struct arena *arena, const char *executable);

struct linked_library {
    const char *name, *path; /* as it is asked for, and as it is found */
};

typedef LIST(struct linked_library) linked_list;

/* All that an executable or a library links, directly or not. Empty if that cannot be told. */
linked_list os_linked_libraries(struct arena *arena, const char *file);
/* The same for an executable that also opens the driver, since its RPATH holds for that too. */
linked_list os_linked_libraries_with(struct arena *arena, const char *executable,
                                     const char *driver);
/* Gives each library a link, by its name, in the folder. False if one cannot be made. */
bool os_link_libraries(struct arena *arena, linked_list libraries, const char *folder);
