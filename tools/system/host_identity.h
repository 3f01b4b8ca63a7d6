/* Where a report comes from: what it may say of that, and what it may not. */
#pragma once

#include "base/text.h"

/* The system's name and version, and the processor's architecture. */
const char *os_release(struct arena *arena);

/* Each goes by several names. */
struct private_names {
    string_list homes, users, hosts;
};

struct private_names os_private_names(struct arena *arena);
