#include "fuzz.h"

struct input {
    const uint8_t *bytes;
    size_t size;
};

static void run(struct arena *arena, void *context)
{
    const struct input *input = context;
    fuzz(arena, memcpy(arena_alloc(arena, input->size + 1, 1), input->bytes, input->size),
         input->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    REQUIRE(arena_try(&arena, run, &(struct input){bytes, size}));
    arena_free(&arena);
    return 0;
}
