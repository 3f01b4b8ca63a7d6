/* Names the OpenCL errors that a driver may return before there is a context. */
#pragma once

#include "base/text.h"

/* Returns text such as "-6, CL_OUT_OF_HOST_MEMORY", or only the number for any other error. */
const char *error_code_text(struct arena *arena, int code);
