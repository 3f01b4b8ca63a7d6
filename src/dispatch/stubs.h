/* A table of functions that only fail with CL_INVALID_OPERATION. The table of a cl_khr_icd 2.0
 * driver has these in place of NULL, because another loader in the process may call through that
 * table without checking. */
#pragma once

#include "api/table.h"

extern const union cl_table stubs;
