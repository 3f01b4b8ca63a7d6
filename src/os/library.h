/* Finding, loading and inspecting shared libraries. */
#pragma once

#include "base/function.h"
#include "base/text.h"

/* Returns the files that this library name could resolve to, in the system's search order. It loads
 * nothing. */
string_list os_library_candidates(struct arena *arena, const char *name);
/* Whether a child process would find the same file if it searched for the file's name. It would not
 * if this process found the file through its own RPATH. */
bool os_child_finds_library(struct arena *arena, const char *path);
/* Returns a number that identifies the processor type and word size of this build. */
uint32_t os_architecture(void);
/* Whether the file is a library for another processor or word size. */
bool os_library_is_foreign(struct arena *arena, const char *path);

/* Returns the file that opening this name would load, or NULL. */
static inline const char *library_locate(struct arena *arena, const char *name)
{
    string_list candidates = os_library_candidates(arena, name);
    FOR_EACH (path, candidates)
        if (!os_library_is_foreign(arena, *path))
            return *path;
    return candidates.count ? candidates.items[0] : NULL;
}

struct open_failure {
    const char *message; /* the system's error message */
    bool crashed;        /* Windows catches a crash in a DLL's initialization, and fails the load */
};

enum open_mode {
    OPEN_NOW,
    /* Binds each function at its first call, where a missing one ends the process. Windows has no
     * lazy binding, and treats this as OPEN_NOW. */
    OPEN_LAZILY,
    OPEN_IF_LOADED,
};

/* Returns NULL on failure, and then fills in `failure`. */
struct os_library *os_library_open(struct arena *arena, const char *name, enum open_mode mode,
                                   struct open_failure *failure);
void os_library_close(struct os_library *library);
any_function os_library_function(struct os_library *library, const char *name);
/* Returns the library's SONAME, or "" if it has none. */
const char *os_library_soname(struct os_library *library);
/* Whether the library's internal name is that of an OpenCL loader, whatever its file is called. */
bool os_library_has_loader_name(struct os_library *library);

/* Returns the path of the loaded library that contains this address, or NULL. */
const char *os_library_holding(struct arena *arena, const void *address);

/* Returns the function that a library would be bound to if it called `name` without defining it. */
any_function os_global_function(const char *name);
/* Whether some OpenCL loader is in the global scope, so that any library can bind to it. */
bool os_loader_is_global(void);
/* Waits until no other thread is loading a library or running a library's constructors. */
void os_await_linker(void);
/* Whether the function is part of the library or executable that contains this code. */
bool os_is_own_function(any_function function);
/* Keeps the library that contains the address loaded until the process ends. */
void os_pin_library_holding(const void *address);
