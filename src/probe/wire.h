/* A driver's facts as bytes, for the probe's reply. The variables travel apart from them. */
#pragma once

#include "policy/inventory.h"

/* Raise it when the bytes, or the way that facts are learned, change. */
#define WIRE_VERSION "5"

struct buffer wire_encode(struct arena *arena, const struct facts *facts);
/* False, with the facts untouched, unless the bytes are exactly one whole encoding. */
bool wire_decode(struct arena *arena, const char *bytes, size_t size, struct facts *facts);
