#include "enable/windows/registrations.h"

#include "enable/windows/layers_key.h"
#include "os/files.h"
#include "system/windows/user_layers.h"

/* A zip has a layer for each architecture that its Windows runs. They are in one folder, so that
 * they read the same clshim.conf. Where architectures share a list of layers, a loader skips those
 * that it cannot load. */
static const struct layer_file {
    const char *name;
    unsigned bits;
} layer_files[] = {
    {"clshim-layer.dll", 8 * sizeof(void *)},
#ifdef __aarch64__
    {"clshim-layer-win64.dll", 64},
#endif
#ifdef _WIN64
    {"clshim-layer-win32.dll", 32},
#endif
};

registration_list own_layers(struct arena *arena, const char *folder)
{
    registration_list layers = {0};
    for (size_t i = 0; i < COUNT_OF(layer_files); i++)
        *LIST_ADD(arena, layers) = (struct layer_registration){
            path_join(arena, folder, layer_files[i].name), layer_files[i].bits, .is_ours = true};
    return layers;
}

bool has_registration(registration_list list, const struct layer_registration *wanted)
{
    FOR_EACH (entry, list)
        if (entry->bits == wanted->bits && nocase_equal(entry->path, wanted->path))
            return true;
    return false;
}

/* OPENCL_LAYERS does not say whether an entry is 32-bit or 64-bit, so that is taken from the file's
 * name. */
static unsigned bits_by_name(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(layer_files); i++)
        if (nocase_equal(text_file_name(path), layer_files[i].name))
            return layer_files[i].bits;
    return layer_files[0].bits;
}

registration_list registered_layers(struct arena *arena, enum scope scope, registration_list own)
{
    registration_list found = {0};
    for (unsigned bits = 64; bits >= 32; bits /= 2) {
        string_list paths =
            scope == FOR_USER ? user_layers_read(arena) : layers_key_read(arena, bits);
        FOR_EACH (path, paths) {
            struct layer_registration entry = {*path, .bits = bits};
            entry.is_ours = has_registration(own, &entry);
            if (is_clshim_layer(*path) && (scope == FOR_MACHINE || bits_by_name(*path) == bits))
                *LIST_ADD(arena, found) = entry;
        }
    }
    return found;
}

/* clshim's layers come first, which puts them next to the drivers, so that other layers see the
 * ranked devices. */
static const char *write_variable(struct arena *arena, registration_list wanted)
{
    string_list entries = {0}, old = user_layers_read(arena);
    FOR_EACH (layer, wanted)
        *LIST_ADD(arena, entries) = layer->path;
    FOR_EACH (entry, old)
        if (!is_clshim_layer(*entry))
            *LIST_ADD(arena, entries) = *entry;
    if (nocase_equal(text_join(arena, entries, ";"), text_join(arena, old, ";")))
        return NULL;
    const char *error = user_layers_write(arena, entries);
    user_layers_adopt(arena);
    return error;
}

static const char *write_keys(struct arena *arena, registration_list wanted)
{
    registration_list old = registered_layers(arena, FOR_MACHINE, wanted);
    const char *error = NULL;
    FOR_EACH (layer, wanted)
        if (!error && !has_registration(old, layer))
            error = layers_key_add(arena, layer->bits, layer->path);
    FOR_EACH (layer, old)
        if (!error && !has_registration(wanted, layer))
            error = layers_key_remove(arena, layer->bits, layer->path);
    return error;
}

const char *register_only(struct arena *arena, enum scope scope, registration_list wanted)
{
    return scope == FOR_USER ? write_variable(arena, wanted) : write_keys(arena, wanted);
}
