/* Replaces the contents of a user's file safely. The file keeps its mode, its owner and its links.
 * A failure leaves the old contents, and a lock keeps two processes from changing the file at
 * once. */
#pragma once

#include "base/text.h"

struct file_update;

/* Waits for the file's lock. Read the file only after this call. It creates the file and its
 * directories if they are missing, and `shared` makes them readable by all users. On failure, it
 * returns NULL and puts the reason in `error`. */
struct file_update *file_update_begin(struct arena *arena, const char *path, bool shared,
                                      const char **error);
/* Writes `after` into the file, whose current contents are `before`. Returns an error message, or
 * NULL. */
const char *file_update_save(struct arena *arena, struct file_update *update, struct buffer before,
                             struct buffer after);
void file_update_end(struct file_update *update);

/* Pads the text with spaces, for writing over a longer text. The file is then a valid config even
 * before it is truncated. */
static inline struct buffer padded_to(struct arena *arena, struct buffer text, size_t size)
{
    struct buffer padded = {0};
    buffer_add(arena, &padded, text.bytes, text.size);
    buffer_format(arena, &padded, "%*s", size > text.size ? (int)(size - text.size) : 0, "");
    return padded;
}
