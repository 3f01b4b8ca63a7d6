/* The parts of wine_bridge.c that wine_bridge_direct3d.c builds on. */
#pragma once

#include "api/info.h"
#include "api/table.h"

extern union cl_table bridge_table;
/* The extensions that each platform reports, in place of the host's. */
extern const char *bridge_extensions;

cl_int CL_API_CALL bridge_device_info(cl_device_id device, cl_device_info query, size_t size,
                                      void *value, size_t *size_ret);
/* Passes no property on but the platform. */
cl_context CL_API_CALL bridge_create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback notify,
                                             void *data, cl_int *status);
