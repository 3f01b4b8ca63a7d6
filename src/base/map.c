#include "base/map.h"

#include <string.h>

struct map_slot {
    struct map_key key;
    void *value; /* NULL in a free slot */
};

/* Returns the slot that holds the key, or else the free slot where the key belongs. */
static struct map_slot *slot_for(const struct map *map, struct map_key key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(key.words); i++) {
        hash = (hash ^ key.words[i]) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        struct map_slot *slot = &map->slots[hash & (map->capacity - 1)];
        if (!slot->value || memcmp(&slot->key, &key, sizeof key) == 0)
            return slot;
    }
}

void *map_find(const struct map *map, struct map_key key)
{
    return map->count ? slot_for(map, key)->value : NULL;
}

static void grow(struct arena *arena, struct map *map)
{
    size_t capacity = map->capacity ? 4 * map->capacity : 4;
    struct map grown = {arena_alloc(arena, capacity, sizeof *map->slots), map->count, capacity};
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *slot_for(&grown, map->slots[i].key) = map->slots[i];
    *map = grown;
}

void *map_get(struct arena *arena, struct map *map, struct map_key key, size_t size)
{
    void *value = map_find(map, key);
    if (value)
        return value;
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    value = arena_alloc(arena, 1, size);
    *slot_for(map, key) = (struct map_slot){key, value};
    map->count++;
    return value;
}
