/* Macros that return an error from an OpenCL function. The failure column of functions.h selects
 * one. The function's parameters must be named as in arguments.h. */
#pragma once

#include "api/cl.h"

#define FAIL_CODE(error) return error
#define FAIL_ERRCODE(error) return fail_with(a1, error)
#define FAIL_NIL(error) return NULL
#define FAIL_SILENT(error) return

static inline void *fail_with(cl_int *errcode_ret, cl_int error)
{
    if (errcode_ret)
        *errcode_ret = error;
    return NULL;
}
