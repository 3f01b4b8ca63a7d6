/* The functions that a loader calls in a layer. Older loaders use only the first two. */
#pragma once

#include "api/table.h"
#include "os/export.h"

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t size, void *value,
                                           size_t *size_ret);
EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint count, const union cl_table *target,
                                        cl_uint *count_ret, const union cl_table **calls_ret);
EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const union cl_table *target,
                                                      cl_uint *count_ret,
                                                      const union cl_table **calls_ret,
                                                      const cl_ulong *properties);
EXPORTED cl_int CL_API_CALL clDeinitLayer(void);
