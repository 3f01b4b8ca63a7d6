/* Identifies this machine for a report: the release, which the report shows, and the private names,
 * which it redacts. */
#pragma once

#include "base/text.h"

/* Returns the operating system's name and version, and the processor's architecture. */
const char *os_release(struct arena *arena);

/* The home directory, the user and the host may each have several names. */
struct private_names {
    string_list homes, users, hosts;
};

struct private_names os_private_names(struct arena *arena);
