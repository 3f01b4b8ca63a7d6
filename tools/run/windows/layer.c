#include "run/windows/layer.h"

#include "common/other_loaders.h"
#include "os/files.h"
#include "os/process.h"
#include "run/windows/child.h"
#include "startup/own_layer.h"
#include "system/tool.h"
#include "system/windows/code_page.h"
#include "system/windows/loaders.h"

#include <string.h>

#define OWN_LAYER "clshim-layer.dll"
#define WIN32_LAYER "clshim-layer-win32.dll"
#define WIN64_LAYER "clshim-layer-win64.dll"

static bool is_file(struct arena *arena, const char *path)
{
    return os_file_info(arena, path).type == PATH_FILE;
}

const char *add_own_layers(struct arena *arena, const char *folder)
{
    if (!is_file(arena, path_join(arena, folder, OWN_LAYER)))
        return OWN_LAYER " is missing from this folder";
    if (strchr(folder, ';') || !fits_code_page(arena, folder))
        return "the OpenCL loader cannot take a layer whose path has a semicolon, or a character "
               "outside this system's code page; move clshim to another folder";

    /* A program may start one of another architecture, so each architecture's layer is named. A
     * loader skips those that it cannot load. */
    static const char *const names[] = {OWN_LAYER, WIN64_LAYER, WIN32_LAYER};
    string_list layers = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = path_join(arena, folder, names[i]);
        if (is_file(arena, path))
            *LIST_ADD(arena, layers) = path;
    }
    /* A call goes to the last layer first, so the user's layers see what the program sees. */
    string_list given = text_split(arena, os_variable(arena, "OPENCL_LAYERS"), ";");
    FOR_EACH (layer, given)
        if (!is_clshim_layer(*layer))
            *LIST_ADD(arena, layers) = *layer;
    tool_set_variable(arena, "OPENCL_LAYERS", text_join(arena, layers, ";"));
    /* The user has asked for clshim by running this tool, whatever `layer` says in a config. */
    tool_set_variable(arena, "CLSHIM_LAYER", "on");
    return NULL;
}

static const char *layer_name_for(HANDLE process)
{
    if (is_wow64(process) == is_wow64(GetCurrentProcess()))
        return OWN_LAYER;
    return is_wow64(process) ? WIN32_LAYER : WIN64_LAYER;
}

const char *check_loader_of(struct arena *arena, HANDLE process, const char *folder)
{
    if (os_privilege(arena) != UNPRIVILEGED)
        return "this prompt is elevated, and an elevated program's OpenCL loader ignores "
               "OPENCL_LAYERS. Use an ordinary prompt, or register the layer with "
               "`clshim-enable on`.";
    const char *loader = loader_found_by(arena, executable_of(arena, process), process);
    if (!loader)
        return "there is no OpenCL.dll beside the program, in Windows or on the PATH. Install a "
               "graphics driver, which brings one.";
    if (is_clshim_file(arena, loader))
        return NULL;

    const char *layer = path_join(arena, folder, layer_name_for(process));
    if (!is_file(arena, layer))
        return text_format(arena,
                           "the program is for another architecture, and needs %s, which is "
                           "missing. Use the clshim package for this Windows.",
                           layer);
    struct helper_file helper = os_find_helper(arena, layer);
    if (helper.fault)
        return text_format(arena, "%s %s, so the program's loader was not checked.", helper.path,
                           helper.fault);
    struct prober prober = {helper.path, .timeout_ms = PROBE_LONG_WAIT_MS};
    enum layer_support support = try_layer_under(arena, &prober, loader);
    if (support == SUPPORT_TAKES_LAYER)
        return NULL;
    return text_format(arena, "%s %s", describe_layer_support(arena, loader, support),
                       support == SUPPORT_IGNORES_LAYER
                           ? "For the rules to apply, put clshim's OpenCL.dll and clshim-probe.exe "
                             "beside the program's .exe, from the zip for its architecture."
                           : "Run `clshim-list --doctor` to check the drivers.");
}
