/* Queries a driver about a platform or a device. A failed or oversized answer is safe to use. */
#pragma once

#include "api/table.h"
#include "base/pattern.h"

struct query {
    struct arena *arena;
    const union cl_table *calls;
    cl_platform_id platform;
    cl_device_id device; /* NULL for a query about the platform */
    cl_int status;       /* the result of the latest query */
};

/* Reads a value of a fixed size. On failure, it zeroes the value and returns false. */
bool query_value(struct query *query, cl_uint name, void *value, size_t size);
/* Returns 0 on failure. */
cl_uint query_number(struct query *query, cl_uint name);
/* Returns an answer of up to 1 MiB, followed by a NUL. The size is 0 on failure. */
void *query_bytes(struct query *query, cl_uint name, size_t *size);
/* Returns "" on failure. */
char *query_text(struct query *query, cl_uint name);
/* Like query_text, but the text is trimmed and cut to 1024 bytes. */
const char *query_name(struct query *query, cl_uint name);
