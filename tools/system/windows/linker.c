#include "system/linker.h"

#include "os/files.h"

const char *os_loader_brought_by(struct arena *arena, const char *executable)
{
    const char *beside = path_beside(arena, executable, "OpenCL.dll");
    return os_file_info(arena, beside).type == PATH_FILE ? beside : NULL;
}

/* Windows has no way to list a program's DLLs short of starting it. */
linked_list os_linked_libraries(struct arena *arena, const char *file)
{
    (void)arena, (void)file;
    return (linked_list){0};
}

linked_list os_linked_libraries_with(struct arena *arena, const char *executable,
                                     const char *driver)
{
    (void)driver;
    return os_linked_libraries(arena, executable);
}

bool os_link_libraries(struct arena *arena, linked_list libraries, const char *folder)
{
    (void)arena, (void)folder;
    return !libraries.count;
}
