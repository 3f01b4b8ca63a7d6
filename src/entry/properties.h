/* Reads and replaces the platform in a context's list of properties. */
#pragma once

#include "api/cl.h"

#include <stdbool.h>

/* This limit is far above the number of context properties that exist. */
enum { MAX_PROPERTIES = 64 };

struct property_list {
    cl_context_properties items[2 * (MAX_PROPERTIES + 1) + 1];
};

struct platform_properties {
    cl_platform_id platform;
    /* The list has properties that may affect the devices, such as an OpenGL context. */
    bool has_others;
    bool is_unambiguous; /* given the program's list, the driver would use this platform */
    /* The program's list if it names the platform; otherwise the copy. */
    const cl_context_properties *with_platform;
    struct property_list copy;
};

/* Returns the property's value, or 0. The list may be NULL. */
cl_context_properties property_value(const cl_context_properties *list, cl_context_properties name);
/* Copies the list and sets its platform. Returns the copy, or NULL if the list is too long. */
const cl_context_properties *with_platform(const cl_context_properties *list,
                                           cl_platform_id platform, struct property_list *copy);
/* Finds the platform that the list names, or else the default one. It fails if that is hidden. */
cl_int find_platform(const cl_context_properties *given, struct platform_properties *found);
