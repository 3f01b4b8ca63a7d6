/* A hash table that is allocated in an arena. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/* A key consists of up to three numbers. */
struct map_key {
    uint64_t words[3];
};
#define MAP_KEY(...) ((struct map_key){{__VA_ARGS__}})

/* A zeroed struct is an empty map. */
struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* Returns the key's value, or NULL. */
void *map_find(const struct map *map, struct map_key key);
/* Returns the key's value. A new key gets a zeroed value of `size` bytes. Values never move. */
void *map_get(struct arena *arena, struct map *map, struct map_key key, size_t size);
