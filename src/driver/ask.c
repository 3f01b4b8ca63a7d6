#include "driver/ask.h"

#include <string.h>

enum { MAX_ANSWER_BYTES = 1 << 20, MAX_NAME_BYTES = 1024 };

static bool ask(struct asker *asker, cl_uint name, size_t size, void *value, size_t *size_needed)
{
    asker->status = CL_INVALID_OPERATION;
    if (asker->device && asker->calls->clGetDeviceInfo)
        asker->status =
            asker->calls->clGetDeviceInfo(asker->device, name, size, value, size_needed);
    else if (!asker->device && asker->calls->clGetPlatformInfo)
        asker->status =
            asker->calls->clGetPlatformInfo(asker->platform, name, size, value, size_needed);
    return asker->status == CL_SUCCESS;
}

bool ask_value(struct asker *asker, cl_uint name, void *value, size_t size)
{
    memset(value, 0, size);
    if (ask(asker, name, size, value, NULL))
        return true;
    memset(value, 0, size);
    return false;
}

cl_uint ask_number(struct asker *asker, cl_uint name)
{
    cl_uint number;
    ask_value(asker, name, &number, sizeof number);
    return number;
}

void *ask_bytes(struct asker *asker, cl_uint name, size_t *size)
{
    *size = 0;
    if (!ask(asker, name, 0, NULL, size) || *size > MAX_ANSWER_BYTES)
        *size = 0;
    void *bytes = arena_alloc(asker->arena, *size + 1, 1);
    if (*size && !ask_value(asker, name, bytes, *size))
        *size = 0;
    return bytes;
}

char *ask_text(struct asker *asker, cl_uint name)
{
    size_t size;
    return ask_bytes(asker, name, &size);
}

const char *ask_name(struct asker *asker, cl_uint name)
{
    char *text = text_trim(ask_text(asker, name));
    if (strlen(text) > MAX_NAME_BYTES)
        text[MAX_NAME_BYTES] = '\0';
    return text;
}

bool has_extension(const char *extensions, const char *name)
{
    for (const char *at = extensions; (at = strstr(at, name)); at++) {
        char after = at[strlen(name)];
        if ((at == extensions || text_is_space(at[-1])) && (!after || text_is_space(after)))
            return true;
    }
    return false;
}
