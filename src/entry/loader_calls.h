/* Declares loader_NAME for each call that the loader answers itself, or whose arguments it must
 * inspect to find the driver. */
#pragma once

#include "api/failure.h"
#include "api/table.h"
#include "view/choose.h"

#define DECLARE_OWN(name, result, ...) result CL_API_CALL loader_##name(__VA_ARGS__);
#define DECLARE_LOADER DECLARE_OWN
#define DECLARE_NOTHING DECLARE_OWN
#define DECLARE_OBJECT(...)
#define DECLARE_PLATFORM(...)
#define CL_FUNCTION(name, export, route, failure, ...) DECLARE_##route(name, __VA_ARGS__)
#include "api/functions.h"

#define SELECT_DEVICES "clSelectDevicesCLSHIM"
/* Returns the function of clshim.h that has this name, or NULL. */
void *own_extension(const char *name);
