/* Reads addresses that may be invalid, without crashing. */
#pragma once

#include "base/function.h"

/* Returns the function that this word points to. Returns NULL if the word cannot be read, or does
 * not point to executable memory. */
any_function os_function_at(const any_function *word);
