/* Declares the functions that programs call. The Direct3D functions are not exported: programs get
 * them from clGetExtensionFunctionAddress. */
#pragma once

#include "api/table.h"

/* The Khronos headers declare most of these too, so the compiler checks each row against them. */
#define CL_FUNCTION(name, export, route, failure, result, ...) result CL_API_CALL name(__VA_ARGS__);
#include "api/functions.h"
