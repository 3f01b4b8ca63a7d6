#include "clshim-probe/layer_support.h"

#include "api/table.h"
#include "os/child.h"
#include "os/library.h"
#include "settings/configure.h"

enum { LIMIT_MS = 10 * 1000 };

enum layer_support find_layer_under(struct arena *arena, const char *loader_path)
{
    struct os_library *loader =
        os_library_open(arena, loader_path, OPEN_LAZILY, &(struct open_failure){0});
    any_function list = loader ? os_library_function(loader, "clGetPlatformIDs") : NULL;
    any_function find = list ? os_library_function(loader, "clGetExtensionFunctionAddress") : NULL;
    if (!find)
        return SUPPORT_UNKNOWN;
    cl_uint platforms = 0;
    ((FUNCTION_TYPE(clGetPlatformIDs))list)(0, NULL, &platforms);
    if (((icd_get_extension)find)("clSelectDevicesCLSHIM"))
        return SUPPORT_TAKES_LAYER;
    return platforms ? SUPPORT_IGNORES_LAYER : SUPPORT_NO_PLATFORM;
}

const char *list_layer_support(struct arena *arena, const char *layer)
{
    if (!configure(arena, this_program(arena), layer).layer)
        return "It is switched off by `layer = off` or CLSHIM_LAYER, so no loader was tried.\n";
    string_list loaders = find_other_loaders(arena);
    if (!loaders.count)
        return "No other loader was found.\n";
    struct prober prober = {os_find_helper(arena, layer).path, .timeout_ms = LIMIT_MS};
    struct buffer text = {0};
    FOR_EACH (loader, loaders) {
        enum layer_support support = try_layer_under(arena, &prober, *loader);
        buffer_format(arena, &text, "%s\n", describe_layer_support(arena, *loader, support));
    }
    return text.bytes;
}
