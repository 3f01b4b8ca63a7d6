/* A libFuzzer target defines fuzz(). It gets a copy of the input that it may edit, with a NUL after
 * it. */
#pragma once

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

void fuzz(struct arena *arena, char *bytes, size_t size);
