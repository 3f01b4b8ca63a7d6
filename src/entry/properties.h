/* The platform in a context's list of properties. */
#pragma once

#include "api/cl.h"

#include <stdbool.h>

/* Far more than there are properties to name. */
enum { MAX_PROPERTIES = 64 };

struct property_list {
    cl_context_properties items[2 * (MAX_PROPERTIES + 1) + 1];
};

struct platform_properties {
    cl_platform_id platform;
    bool has_others;     /* properties that may bear on the devices, such as an OpenGL context */
    bool is_unambiguous; /* from the list as given, the driver would know which platform is meant */
    const cl_context_properties *with_platform; /* the program's list, or else the copy */
    struct property_list copy;
};

/* The property's value, or 0. The list may be NULL. */
cl_context_properties property_value(const cl_context_properties *list, cl_context_properties name);
/* Copies the list, with this platform in place of any that it names. NULL if it is too long. */
const cl_context_properties *with_platform(const cl_context_properties *list,
                                           cl_platform_id platform, struct property_list *copy);
/* The platform that the list names, or else the default one. It must be visible. */
cl_int find_platform(const cl_context_properties *given, struct platform_properties *found);
