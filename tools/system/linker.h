/* Finds what the dynamic linker would load for another program, without running that program's
 * code. */
#pragma once

#include "base/text.h"

/* Returns the OpenCL loader that the executable gets, or NULL if that is the one that other
 * programs get. */
const char *os_loader_brought_by(struct arena *arena, const char *executable);

struct linked_library {
    /* `name` is what the file asks for, and `path` is what the linker finds. */
    const char *name, *path;
};

typedef LIST(struct linked_library) linked_list;

/* Returns every library that an executable or a library links, directly or indirectly. The list is
 * empty if they cannot be determined. */
linked_list os_linked_libraries(struct arena *arena, const char *file);
/* Like os_linked_libraries, for an executable that also opens the driver. The executable's RPATH
 * applies to the driver's libraries too. */
linked_list os_linked_libraries_with(struct arena *arena, const char *executable,
                                     const char *driver);
/* Creates a symbolic link in the folder for each library, under the library's name. Returns false
 * if one cannot be created. */
bool os_link_libraries(struct arena *arena, linked_list libraries, const char *folder);
