/* What clshim-probe sends: a greeting, then frames. A frame is a letter, a 16-bit size and that
 * many bytes. It fits in one atomic write to a pipe, since any of a driver's threads may send one.
 */
#pragma once

#include "probe/wire.h"

#define REPLY_GREETING "clshim-probe " WIRE_VERSION "\n"

/* The last stage of starting a driver. */
#define STAGE_DEVICES "listing devices"

enum { FRAME_HEADER_SIZE = 3, MAX_FRAME_BYTES = 4000, MAX_VARIABLES = 2048 };

enum frame {
    FRAME_STAGE = 'S',    /* what the driver is about to be asked, such as STAGE_DEVICES */
    FRAME_VARIABLE = 'V', /* the name of one that it has read */
    FRAME_UNOPENED = 'U', /* why it did not open; what follows is a try with lazy binding */
    FRAME_BODY = 'B',     /* the next part of the result */
    FRAME_END = 'E',      /* only exit handlers are left to run */
};

/* All zeros is one of which nothing has come. */
struct reply {
    const char *stage;        /* NULL until a driver's code has run */
    const char *open_failure; /* or NULL */
    string_list variables;
    struct buffer body;
    bool complete, malformed;

    struct buffer received;
    size_t parsed;
};

void reply_add(struct arena *arena, struct reply *reply, const char *bytes, size_t size);
