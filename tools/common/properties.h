/* Queries the platform and device properties that `clshim-list --verbose` shows. */
#pragma once

#include "driver/open.h"

/* The option that asks clshim-probe for them. */
#define TASK_DESCRIBE "--describe"

struct detail {
    const char *name, *value;
};

/* device is 0 for the platform itself, and else the device's index plus one. */
typedef void (*detail_sink)(struct arena *arena, size_t platform, size_t device,
                            struct detail detail, void *context);

/* Calls sink for each property of each platform and device. Runs in whichever process has the
 * driver open. */
void describe_driver(struct arena *arena, const struct open_driver *driver, detail_sink sink,
                     void *context);
