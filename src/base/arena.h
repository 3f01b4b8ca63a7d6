/* An arena is memory that is freed all at once. Allocation never returns NULL. When memory runs
 * out, control jumps to the innermost arena_try, so no code continues with incomplete data. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

/* A resource other than memory, such as a file descriptor, that is held across an allocation. This
 * record lives on the stack of the function that holds the resource. */
struct deferred {
    void (*release)(void *resource);
    void *resource;
    struct deferred *outer;
};

/* A zeroed struct is an empty arena. */
struct arena {
    union block *blocks;
    struct attempt *attempt;
};

/* Calls work(arena, context), and returns false if it ran out of memory. Every allocation must
 * happen inside such a call. */
bool arena_try(struct arena *arena, void (*work)(struct arena *, void *), void *context);
/* Like arena_try, with a temporary arena that is freed afterwards. */
bool arena_try_scratch(void (*work)(struct arena *, void *), void *context);
/* Reports that memory has run out, by jumping to the innermost arena_try. */
_Noreturn void arena_exhausted(struct arena *arena);

/* Returns zeroed memory. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
void arena_free(struct arena *arena);

/* Registers release(resource), to be called by arena_run_deferred or when memory runs out.
 * Resources must be released in reverse order. */
void arena_defer(struct arena *arena, struct deferred *deferred, void (*release)(void *),
                 void *resource);
void arena_run_deferred(struct arena *arena, const struct deferred *deferred);

/* A growable array. A zeroed list is empty. Adding an item may move the others. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
/* Appends a zeroed item and returns its address. */
#define LIST_ADD(arena, list)                                                                      \
    ((list).items =                                                                                \
         arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items),    \
     &(list).items[(list).count++])
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)
#define LIST_SORT(list, compare)                                                                   \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)
/* Copies the items, so that a copy of a list can be changed without changing the original. */
#define LIST_UNSHARE(arena, list) ((list).capacity = 0, (void)LIST_ADD(arena, list), (list).count--)
void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* Compares two numbers and gives -1, 0 or 1. A subtraction could overflow. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
