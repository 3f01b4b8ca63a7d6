/* clshim-run --explain: runs the program as a child, and then says what its processes got. */
#pragma once

#include "base/text.h"

/* Returns the program's exit status. If a signal ended the program, it ends this tool too. */
int run_and_explain(struct arena *arena, string_list command, const char *library);
