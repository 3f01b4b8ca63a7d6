#include "startup/layer_stack.h"

#include "discovery/icd_file.h"
#include "os/files.h"
#include "os/library.h"
#include "os/system.h"
#include "startup/own_layer.h"

#include <string.h>

#define OWN_LAYER_IS_NEEDLESS "clshim applies the rules itself"

string_list layers_find(struct arena *arena, const struct settings *settings)
{
    string_list libraries = os_system_layers(arena);
    const char *folder = settings->layer_path ? settings->layer_path : os_layer_folder;
    string_list files = folder ? os_list_folder(arena, folder, ".lay") : (string_list){0};
    FOR_EACH (file, files) {
        const char *error;
        const char *library = icd_file_read(arena, *file, &error);
        if (library)
            *LIST_ADD(arena, libraries) = library;
        else
            log_line(arena, &settings->log, LOG_INFO, "a layer is left out: %s", error);
    }
    FOR_EACH (library, settings->layers)
        *LIST_ADD(arena, libraries) = *library;
    return libraries;
}

/* Returns why the library cannot be used as a layer, or NULL if it can. */
static const char *layer_error(const struct layer *layer)
{
    /* A layer keeps one pointer to the table beneath it. Loaded twice, it would call itself. */
    for (const struct layer *other = layer->beneath; other; other = other->beneath)
        if (other->library == layer->library)
            return "it is already loaded";
    info_function get_info = (info_function)os_library_function(layer->library, "clGetLayerInfo");
    cl_uint version = 0;
    if (!get_info || get_info(CL_LAYER_API_VERSION, sizeof version, &version, NULL) != CL_SUCCESS ||
        version != CL_LAYER_API_VERSION_100)
        return "it does not report version 1.0 of the layer interface";
    /* A renamed copy of clshim's layer is recognized by the name that it reports. The buffer is
     * large, because other loaders never ask for the name, so a layer may ignore the size
     * unnoticed. */
    char name[1024] = "";
    get_info(CL_LAYER_NAME, sizeof name - 1, name, NULL);
    return strcmp(name, OWN_LAYER_NAME) == 0 ? OWN_LAYER_IS_NEEDLESS : NULL;
}

/* Returns why the layer is left out, or NULL. clshim's own layer is not even opened: `clshim-enable
 * on` registers it for other loaders, and loading it would slow down every program. */
static const char *open_layer(struct arena *arena, struct layer *layer, const char *path)
{
    if (is_clshim_layer(path))
        return OWN_LAYER_IS_NEEDLESS;
    struct open_failure failure = {.message = "not a regular file"};
    if (os_file_info(arena, path).type != PATH_OTHER)
        layer->library = os_library_open(arena, path, OPEN_NOW, &failure);
    return layer->library ? layer_error(layer) : failure.message;
}

static const char *initialize(struct layer *layer, const union cl_table *target, bool force_legacy)
{
    layer_init old_init = (layer_init)os_library_function(layer->library, "clInitLayer");
    layer_init_with_properties new_init = (layer_init_with_properties)os_library_function(
        layer->library, "clInitLayerWithProperties");
    layer->legacy = force_legacy || !new_init;
    cl_uint count = 0;
    const union cl_table *own = NULL;
    cl_int status = CL_INVALID_OPERATION;
    if (layer->legacy && old_init)
        status = old_init(SLOT_COUNT, target, &count, &own);
    else if (new_init)
        status = new_init(SLOT_COUNT, target, &count, &own, NULL);
    if (status != CL_SUCCESS || !own)
        return "it could not be initialized";
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        layer->calls.slots[slot] =
            slot < count && own->slots[slot] ? own->slots[slot] : target->slots[slot];
    if (!layer->legacy)
        layer->deinit = (layer_deinit)os_library_function(layer->library, "clDeinitLayer");
    return NULL;
}

void layers_start(struct arena *arena, const struct settings *settings,
                  const union cl_table *bottom, struct layer **top)
{
    string_list libraries = layers_find(arena, settings);
    FOR_EACH (library, libraries) {
        struct layer *layer = arena_alloc(arena, 1, sizeof *layer);
        layer->beneath = *top;
        const char *error = open_layer(arena, layer, *library);
        if (!error)
            error = initialize(layer, *top ? &(*top)->calls : bottom, settings->legacy_termination);
        if (!error)
            *top = layer;
        else if (layer->library)
            os_library_close(layer->library);
        log_line(arena, &settings->log, LOG_INFO, "layer %s is %s%s", *library,
                 error ? "left out: " : "loaded", error ? error : "");
    }
}

bool layers_any_legacy(const struct layer *top)
{
    while (top && !top->legacy)
        top = top->beneath;
    return top != NULL;
}

void layer_stop(const struct layer *layer, bool unload)
{
    if (layer->deinit)
        layer->deinit();
    if (unload && !layer->legacy)
        os_library_close(layer->library);
}
