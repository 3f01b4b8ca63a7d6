/* A hash table in an arena, for look-ups that must not grow with the number of items. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/* Up to three numbers. */
struct map_key {
    uint64_t words[3];
};
#define MAP_KEY(...) ((struct map_key){{__VA_ARGS__}})

/* All zeros is an empty map. */
struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* The key's value, or NULL. */
void *map_find(const struct map *map, struct map_key key);
/* The key's value, which starts as that many zeros and never moves. */
void *map_get(struct arena *arena, struct map *map, struct map_key key, size_t size);
