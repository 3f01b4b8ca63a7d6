/* Sends info queries to a driver, with limits on the size of each answer. */
#include "api/query.h"

#include <string.h>

enum { MAX_ANSWER_BYTES = 1 << 20, MAX_NAME_BYTES = 1024 };

static void send_once(struct query *query, cl_uint name, size_t size, void *value,
                      size_t *size_needed)
{
    query->status = CL_INVALID_OPERATION;
    if (query->device && query->calls->clGetDeviceInfo)
        query->status =
            query->calls->clGetDeviceInfo(query->device, name, size, value, size_needed);
    else if (!query->device && query->calls->clGetPlatformInfo)
        query->status =
            query->calls->clGetPlatformInfo(query->platform, name, size, value, size_needed);
}

/* Retries once if the driver is out of resources. Answers are kept for the life of the process, so
 * a temporary failure must not decide one. */
static bool send_query(struct query *query, cl_uint name, size_t size, void *value,
                       size_t *size_needed)
{
    send_once(query, name, size, value, size_needed);
    if (query->status == CL_OUT_OF_RESOURCES || query->status == CL_OUT_OF_HOST_MEMORY)
        send_once(query, name, size, value, size_needed);
    return query->status == CL_SUCCESS;
}

bool query_value(struct query *query, cl_uint name, void *value, size_t size)
{
    memset(value, 0, size);
    if (send_query(query, name, size, value, NULL))
        return true;
    memset(value, 0, size);
    return false;
}

cl_uint query_number(struct query *query, cl_uint name)
{
    cl_uint number;
    query_value(query, name, &number, sizeof number);
    return number;
}

void *query_bytes(struct query *query, cl_uint name, size_t *size)
{
    *size = 0;
    if (!send_query(query, name, 0, NULL, size) || *size > MAX_ANSWER_BYTES)
        *size = 0;
    void *bytes = arena_alloc(query->arena, *size + 1, 1);
    if (*size && !query_value(query, name, bytes, *size))
        *size = 0;
    return bytes;
}

char *query_text(struct query *query, cl_uint name)
{
    size_t size;
    return query_bytes(query, name, &size);
}

const char *query_name(struct query *query, cl_uint name)
{
    char *text = text_trim(query_text(query, name));
    if (strlen(text) > MAX_NAME_BYTES)
        text[MAX_NAME_BYTES] = '\0';
    return text;
}
