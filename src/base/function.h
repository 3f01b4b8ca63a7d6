/* Pointers to functions of any type. ISO C forbids converting them to and from void *; dlsym and
 * OpenCL both rely on it. */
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
