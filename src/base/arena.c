#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The header of one allocation. Each allocation has a malloc of its own, because start-up makes few
 * of them, and sanitizers can then check the bounds of each. */
union block {
    union block *next;
    max_align_t alignment;
};

struct attempt {
    jmp_buf escape;
    struct deferred *deferred;
};

bool arena_try(struct arena *arena, void (*work)(struct arena *, void *), void *context)
{
    struct attempt *const outer = arena->attempt;
    struct attempt attempt = {.deferred = NULL};
    if (setjmp(attempt.escape)) {
        arena->attempt = outer;
        return false;
    }
    arena->attempt = &attempt;
    work(arena, context);
    arena->attempt = outer;
    return true;
}

bool arena_try_scratch(void (*work)(struct arena *, void *), void *context)
{
    struct arena scratch = {0};
    bool finished = arena_try(&scratch, work, context);
    arena_free(&scratch);
    return finished;
}

void arena_exhausted(struct arena *arena)
{
    while (arena->attempt->deferred)
        arena_run_deferred(arena, arena->attempt->deferred);
    longjmp(arena->attempt->escape, 1);
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    bool fits = count <= (SIZE_MAX - sizeof(union block)) / size;
    union block *block = fits ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block)
        arena_exhausted(arena);
    block->next = arena->blocks;
    arena->blocks = block;
    return block + 1;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        union block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

void arena_defer(struct arena *arena, struct deferred *deferred, void (*release)(void *),
                 void *resource)
{
    *deferred = (struct deferred){release, resource, arena->attempt->deferred};
    arena->attempt->deferred = deferred;
}

void arena_run_deferred(struct arena *arena, const struct deferred *deferred)
{
    arena->attempt->deferred = deferred->outer;
    deferred->release(deferred->resource);
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) {
        memset((char *)items + count * size, 0, size);
        return items;
    }
    void *grown = arena_alloc(arena, 2 * count + 1, size);
    *capacity = 2 * count + 1;
    return count ? memcpy(grown, items, count * size) : grown;
}
