/* A survey's drivers in this process. Whatever was known of one before, its own word now counts:
 * each function returns true if that changed the facts, which then need ranking again. */
#pragma once

#include "driver/survey.h"

/* Lists no devices: if the facts change, live_learn_devices must complete them. */
bool live_open(struct arena *arena, struct survey *survey, const struct driver *driver);
/* Only once all drivers are open. To list its devices, PoCL makes its LLVM's symbols global, and
 * another LLVM that is loaded after that binds to them and corrupts the heap. */
bool live_learn_devices(struct arena *arena, struct survey *survey);
/* For a platform of an open driver. */
bool live_list_devices(struct arena *arena, struct survey *survey, const struct driver *driver,
                       const struct platform *platform);
/* Closes the drivers that allow it. */
void live_close_all(struct survey *survey);

/* The handles behind a platform of an open driver. */
struct open_platform *live_platform(const struct driver *driver, const struct platform *platform);

/* Whether a thread has been inside a driver for longer than a probe may take. Takes no lock. */
bool live_is_stuck(void);
