/* Implements the loading functions of os/library.h. search.c has those that find a library. */
#include "os/library.h"

#include "base/pattern.h"
#include "os/posix/posix.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

struct os_library *os_library_open(struct arena *arena, const char *name, enum open_mode mode,
                                   struct open_failure *failure)
{
    errno = 0;
    void *library = dlopen(name, (mode == OPEN_NOW ? RTLD_NOW : RTLD_LAZY) |
                                     (mode == OPEN_IF_LOADED ? RTLD_NOLOAD : RTLD_LOCAL));
    if (!library) {
        check_out_of_memory(arena);
        const char *message = dlerror();
        *failure = (struct open_failure){
            .message = text_copy(arena, message ? message : "cannot be opened")};
    }
    return library;
}

void os_library_close(struct os_library *library)
{
    dlclose(library);
}

static any_function find(void *scope, const char *name)
{
    void *address = dlsym(scope, name);
    if (!address)
        dlerror(); /* clears the error, which the program would otherwise take for its own */
    return function_from(address);
}

any_function os_library_function(struct os_library *library, const char *name)
{
    return find(library, name);
}

any_function os_global_function(const char *name)
{
    return find(RTLD_DEFAULT, name);
}

bool os_loader_is_global(void)
{
    /* RTLD_DEFAULT would not do, because it also searches the calling library. */
    void *program = dlopen(NULL, RTLD_LAZY);
    bool found = program && find(program, "clGetPlatformIDs");
    if (program)
        dlclose(program);
    return found;
}

const char *os_library_soname(struct os_library *library)
{
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return "";
    uintptr_t strings = 0, offset = 0;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
        if (entry->d_tag == DT_SONAME)
            offset = entry->d_un.d_val;
    }
    /* On most processors, glibc has relocated this entry. musl leaves it as an offset. */
    if (strings < map->l_addr)
        strings += map->l_addr;
    return offset ? (const char *)(strings + offset) : "";
}

/* Accepts a hash in the name, since Python wheels rename a bundled loader to something like
 * libOpenCL-0123abcd.so.1. */
bool os_library_has_loader_name(struct os_library *library)
{
    const char *name = os_library_soname(library);
    if (!nocase_starts_with(name, "libOpenCL"))
        return false;
    name += strlen("libOpenCL");
    if (*name == '-')
        name += 1 + strspn(name + 1, "0123456789abcdef");
    return *name == '.';
}

const char *os_library_holding(struct arena *arena, const void *address)
{
    Dl_info library;
    return dladdr(address, &library) && library.dli_fname ? text_copy(arena, library.dli_fname)
                                                          : NULL;
}

bool os_is_own_function(any_function function)
{
    return (uintptr_t)function >= (uintptr_t)&own_header &&
           (uintptr_t)function < (uintptr_t)own_end;
}

void os_await_linker(void)
{
    dladdr(&own_header, &(Dl_info){0}); /* dladdr takes the same lock as dlopen */
}

void os_pin_library_holding(const void *address)
{
    Dl_info library;
    if (dladdr(address, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
