/* The record of which drivers have passed their probe. It can only save a probe: nothing in it says
 * what a driver offers, and nothing in it expires. */
#pragma once

#include "policy/settings.h"

struct cache {
    const char *folder;       /* this machine's */
    const char *library_path; /* clshim's own */
    string_list environment;  /* as a probe gets it */
    uint64_t machine;         /* all that a pass depends on, except the driver and its variables */
    bool is_trusted;          /* false after a program has died inside start-up */
};

enum cache_access { CACHE_READ_ONLY, CACHE_WRITABLE };

/* NULL if the user has no place for one. Opening it as writable creates it, and removes every pass
 * if a program has died inside start-up. */
struct cache *cache_open(struct arena *arena, const struct settings *settings,
                         const char *library_path, enum cache_access access);

/* Whether this driver has passed, on this machine and with these values of its variables. */
bool cache_has_pass(struct arena *arena, const struct cache *cache, const struct driver *driver);
/* variables are the names of those that the driver read in its probe. */
void cache_add_pass(struct arena *arena, const struct cache *cache, const struct driver *driver,
                    string_list variables);
void cache_remove_pass(struct arena *arena, const struct cache *cache, const struct driver *driver);

/* Keeps the cache's size within bounds. */
void cache_prune(struct arena *arena, const struct cache *cache);
