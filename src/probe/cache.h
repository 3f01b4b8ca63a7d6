/* The cache records which drivers have passed their probe. Such a record is called a pass. It only
 * saves repeating a probe: it says nothing about a driver's devices, and it never expires. */
#pragma once

#include "policy/settings.h"

struct cache {
    const char *folder;       /* this machine's folder */
    const char *library_path; /* the path of clshim's library */
    string_list environment;  /* the variables that a probe would get */
    /* A hash of all that a pass depends on, except the driver and its variables. */
    uint64_t machine;
    bool is_trusted; /* false after a program has died during start-up */
};

enum cache_access { CACHE_READ_ONLY, CACHE_WRITABLE };

/* Returns NULL if the user has no folder for a cache. Opening the cache as writable creates it, and
 * removes every pass if a program has died during start-up. */
struct cache *cache_open(struct arena *arena, const struct settings *settings,
                         const char *library_path, enum cache_access access);

/* Whether the driver has passed a probe on this machine, with the current values of its
 * variables. */
bool cache_has_pass(struct arena *arena, const struct cache *cache, const struct driver *driver);
/* Records a pass. `variables` has the names of the variables that the driver read in its probe. */
void cache_add_pass(struct arena *arena, const struct cache *cache, const struct driver *driver,
                    string_list variables);
void cache_remove_pass(struct arena *arena, const struct cache *cache, const struct driver *driver);

/* Removes some old files, to keep the cache small. */
void cache_prune(struct arena *arena, const struct cache *cache);
