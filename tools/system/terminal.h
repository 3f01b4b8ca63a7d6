/* Finds out whether a tool can ask the user a question. */
#pragma once

#include <stdbool.h>

/* Whether standard input and standard output are both a terminal. */
bool terminal_is_attended(void);
