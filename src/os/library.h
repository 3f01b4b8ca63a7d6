/* Shared libraries. */
#pragma once

#include "base/function.h"
#include "base/text.h"

/* The files that opening this name could give, in the system's search order. Loads nothing. */
string_list os_library_candidates(struct arena *arena, const char *name);
/* Whether a child that searched for a library of this file's name would come to the same folder. It
 * would not if this process found the file through its own RPATH. */
bool os_child_finds_library(struct arena *arena, const char *path);
/* Tells this code's processor and word size from any other that the system can run. */
uint32_t os_architecture(void);
/* Whether the file is a library for another processor or word size. */
bool os_library_is_foreign(struct arena *arena, const char *path);

/* The one of them that it would give, or NULL. */
static inline const char *library_locate(struct arena *arena, const char *name)
{
    string_list candidates = os_library_candidates(arena, name);
    FOR_EACH (path, candidates)
        if (!os_library_is_foreign(arena, *path))
            return *path;
    return candidates.count ? candidates.items[0] : NULL;
}

struct open_failure {
    const char *message; /* the system's */
    bool crashed;        /* Windows catches a crash in a DLL's start-up, and fails the load */
};

enum open_mode {
    OPEN_NOW,
    /* Leaves each function that it calls to be found at the first call, where a missing one ends
     * the process. Windows cannot, and opens it now. */
    OPEN_LAZILY,
    OPEN_IF_LOADED,
};

/* NULL on failure. */
struct os_library *os_library_open(struct arena *arena, const char *name, enum open_mode mode,
                                   struct open_failure *failure);
void os_library_close(struct os_library *library);
any_function os_library_function(struct os_library *library, const char *name);
/* The name that stands for the library once it is loaded; "" where there is no such thing. */
const char *os_library_soname(struct os_library *library);
/* Whether the library gives itself the name of an OpenCL loader, whatever its file is called. */
bool os_library_has_loader_name(struct os_library *library);

/* The path of the loaded library that this address lies in, or NULL. */
const char *os_library_holding(struct arena *arena, const void *address);

/* What a library that calls name without defining it would get. */
any_function os_global_function(const char *name);
/* Whether every library that is loaded from now on can bind to some loader's functions. */
bool os_loader_is_global(void);
/* Returns once no other thread is loading a library, or running its constructors. */
void os_await_linker(void);
bool os_is_own_function(any_function function);
/* Keeps the library that holds the address loaded until the process ends. */
void os_pin_library_holding(const void *address);
