/* Changing a file that is the user's. It keeps its mode, its owner and its links, a failure leaves
 * it whole, and two processes that change it take turns. */
#pragma once

#include "base/text.h"

struct rewrite;

/* Waits for its turn; read the file only then. Makes the file and its directories if need be,
 * readable by all users if shared. NULL on failure, with the reason in error. */
struct rewrite *rewrite_begin(struct arena *arena, const char *path, bool shared,
                              const char **error);
/* Why it failed, or NULL. */
const char *rewrite_save(struct arena *arena, struct rewrite *rewrite, struct buffer before,
                         struct buffer after);
void rewrite_end(struct rewrite *rewrite);

/* For writing over a longer text: spaces cover the rest of it, so that the file is valid even
 * before it is cut to size. */
static inline struct buffer padded_to(struct arena *arena, struct buffer text, size_t size)
{
    struct buffer padded = {0};
    buffer_add(arena, &padded, text.bytes, text.size);
    buffer_format(arena, &padded, "%*s", size > text.size ? (int)(size - text.size) : 0, "");
    return padded;
}
