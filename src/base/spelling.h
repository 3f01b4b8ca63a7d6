/* Spelling suggestions, for "did you mean" in messages. */
#pragma once

#include "base/text.h"

/* Returns the word with the least edit distance from the text, or NULL if none is close enough. */
const char *text_nearest(const char *text, string_list words);
