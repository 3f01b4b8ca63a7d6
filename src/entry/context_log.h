/* Logs the contexts that the program creates. */
#pragma once

#include "api/cl.h"

/* At log level `info`, logs the devices of a new context, because some programs choose devices by
 * rules of their own. Returns its argument, which may be NULL. */
cl_context log_context(cl_context context);
