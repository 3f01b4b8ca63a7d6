/* The loader's state: built once, at the first call that needs it, and taken down at the end. */
#pragma once

#include "loader/view.h"

/* Around each call that reads the view. To enter starts the loader if need be, and returns at once
 * when a driver or a layer calls back in during start-up. */
void lifecycle_enter(void);
void lifecycle_leave(void);

/* NULL during start-up, and after it failed. */
struct view *lifecycle_view(void);
/* Why there is no view. */
cl_int lifecycle_failure(void);
/* The platform itself, or for NULL the default one, which is NULL if there is none. */
cl_platform_id platform_or_default(cl_platform_id platform);

/* False if the thread that holds the lock is stuck in a driver, perhaps waiting for this one;
 * or if it was left behind by a fork. */
bool lifecycle_lock(void);
void lifecycle_unlock(void);
