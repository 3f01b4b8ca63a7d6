/* Answers a clGet*Info query by OpenCL's conventions. To send such a query, see query.h. */
#pragma once

#include "api/cl.h"

#include <string.h>

static inline cl_int give_info(const void *answer, size_t answer_size, size_t size, void *value,
                               size_t *size_ret)
{
    if (value && size < answer_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, answer_size);
    if (size_ret)
        *size_ret = answer_size;
    return CL_SUCCESS;
}
