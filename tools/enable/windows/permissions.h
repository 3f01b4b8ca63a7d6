/* Checks that only administrators can change the layer's files. Elevated programs load a registered
 * layer, so anyone who can change it can run code as an administrator. */
#pragma once

#include "base/text.h"

/* Returns a message if an ordinary user could change the folder or a file in it, or NULL. The path
 * must have no links in it. */
const char *check_permissions(struct arena *arena, const char *folder);
