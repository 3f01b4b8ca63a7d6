#pragma once

#include "base/arena.h"

/* Sets the dynamic linker's variables, so that a program and its children get the library in this
 * folder ahead of every other loader. The folder is a real path, with no : or ; in it. */
void put_clshim_first(struct arena *arena, const char *folder);
