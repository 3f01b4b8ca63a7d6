/* A probe's reply, and the facts in it. */
#include "fuzz.h"

#include "probe/reply.h"

#include <string.h>

void fuzz(struct arena *arena, char *bytes, size_t size)
{
    struct facts facts;
    struct reply whole = {0}, split = {0};
    reply_add(arena, &whole, bytes, size);
    reply_add(arena, &split, bytes, size / 2);
    reply_add(arena, &split, bytes + size / 2, size - size / 2);
    REQUIRE(whole.complete == split.complete && whole.malformed == split.malformed &&
            whole.body.size == split.body.size && whole.variables.count == split.variables.count);
    wire_decode(arena, whole.body.bytes, whole.body.size, &facts);
    if (wire_decode(arena, bytes, size, &facts)) {
        struct buffer again = wire_encode(arena, &facts);
        REQUIRE(again.size == size && memcmp(again.bytes, bytes, size) == 0);
    }
}
