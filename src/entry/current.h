/* Global state that every entry point reads: the current view, and where to forward calls. */
#pragma once

#include "view/view.h"

/* Returns NULL during start-up, and after start-up has failed. */
const struct view *current_view(void);
/* Returns the error code for a call that finds no view. */
cl_int current_failure(void);
/* Returns the platform or, if that is NULL, the default platform. NULL if there is no default. */
cl_platform_id platform_or_default(cl_platform_id platform);

/* Takes one step of start-up. After the last step, it publishes the view and returns true. */
bool current_advance(struct arena *arena, struct startup *startup);
/* Unpublishes the view without freeing it. Later calls fail with this error code. */
void current_withdraw(cl_int failure);

/* Returns the function to which a call on this object is forwarded: the driver's or, in the layer,
 * that of the loader beneath. Returns NULL if there is no such function. */
any_function next_function(const void *object, enum slot slot);
#define NEXT_FUNCTION(object, name) ((FUNCTION_TYPE(name))next_function(object, SLOT_##name))
/* Makes calls go to the loader beneath. The layer calls this before it receives any call. */
void current_forward_to(const union cl_table *beneath);
bool current_is_layer(void);
