/* Converts between function pointers and void *. ISO C forbids a direct cast, but dlsym and OpenCL
 * both need the conversion. */
#pragma once

#include <stdint.h>

typedef void (*any_function)(void);

static inline any_function function_from(const void *address)
{
    return (any_function)(uintptr_t)address;
}

static inline void *function_address(any_function function)
{
    return (void *)(uintptr_t)function;
}
