/* clshim-enable on Windows: has the system's loader take clshim's layer, and undoes that. */
#include "base/pattern.h"
#include "base/version.h"
#include "common/proof.h"
#include "enable/windows/layers_key.h"
#include "enable/windows/order.h"
#include "enable/windows/permissions.h"
#include "os/child.h"
#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "system/tool.h"
#include "system/windows/code_page.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: clshim-enable [--this-copy] on|off|status\n"
    "Gives clshim's rules to every program, through a layer under the system's OpenCL loader.\n"
    "\n"
    "  on               register the layer that is beside this tool (needs an administrator),\n"
    "                   and show the order of devices before and after\n"
    "  off              undo that (needs an administrator)\n"
    "  status           start the system's loader, and say whether it takes the layer\n"
    "\n"
    "      --this-copy  with off: leave another copy of clshim on\n"
    "  -h, --help       print this text\n"
    "      --version    print the version\n"
    "\n"
    "Exit status: 0; 1 on failure, or from on and status if this copy is not in effect; 2 for a\n"
    "usage error.\n";

/* A zip has a layer for each kind of program that its Windows runs: all in one folder, so that
 * they read one clshim.conf. Arm64 and x64 programs share a key, and skip each other's layer. */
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

struct layer_registration {
    const char *path;
    unsigned bits;
    bool is_ours;
    struct proof before, proof; /* of our own layers, once they are made */
};

typedef LIST(struct layer_registration) registration_list;

static int fail(struct arena *arena, const char *reason)
{
    os_write_error(arena, text_format(arena, "clshim-enable: %s\n", text_printable(arena, reason)));
    return EXIT_FAILURE;
}

static registration_list own_layers(struct arena *arena, const char *folder)
{
    registration_list layers = {0};
    for (size_t i = 0; i < COUNT_OF(layer_files); i++)
        *LIST_ADD(arena, layers) = (struct layer_registration){
            path_join(arena, folder, layer_files[i].name), layer_files[i].bits, .is_ours = true};
    return layers;
}

static bool holds(registration_list list, const struct layer_registration *wanted)
{
    FOR_EACH (entry, list)
        if (entry->bits == wanted->bits && nocase_equal(entry->path, wanted->path))
            return true;
    return false;
}

/* Those of any copy of clshim. Other layers are not ours to touch. */
static registration_list registered_layers(struct arena *arena, registration_list own)
{
    registration_list found = {0};
    for (unsigned bits = 64; bits >= 32; bits /= 2) {
        string_list paths = layers_key_read(arena, bits);
        FOR_EACH (path, paths) {
            struct layer_registration entry = {*path, .bits = bits};
            entry.is_ours = holds(own, &entry);
            if (is_clshim_layer(*path))
                *LIST_ADD(arena, found) = entry;
        }
    }
    return found;
}

static bool is_present(struct arena *arena, const struct layer_registration *layer)
{
    return os_file_info(arena, layer->path).type == PATH_FILE;
}

static const char *file_fault(struct arena *arena, const struct layer_registration *layer)
{
    if (!is_present(arena, layer))
        return text_format(arena, "%s is missing; unpack the whole zip", layer->path);
    struct helper_file helper = os_find_helper(arena, layer->path);
    if (helper.fault)
        return text_format(arena, "%s %s; unpack the whole zip", helper.path, helper.fault);
    /* What a link leads to would lie outside the folders that are checked. */
    const char *real_path = os_real_path(arena, layer->path);
    if (!real_path || !nocase_equal(real_path, layer->path))
        return text_format(arena, "%s is a link; put the file itself there", layer->path);
    return NULL;
}

static void prove_registered(struct arena *arena, registration_list own)
{
    registration_list registered = registered_layers(arena, own);
    FOR_EACH (layer, own)
        if (is_present(arena, layer) && holds(registered, layer))
            layer->proof = prove_layer(arena, layer->path);
}

/* Prints the state. True if this copy is wholly in effect. */
static bool report(struct arena *arena, registration_list own, bool with_change)
{
    registration_list registered = registered_layers(arena, own);
    struct buffer text = {0};
    bool on = true;
    FOR_EACH (layer, own) {
        const struct proof *proof = &layer->proof;
        bool works = proof->state == LAYER_IN_EFFECT;
        buffer_format(arena, &text, "%s: %u-bit programs %s %s%s\n", works ? "on" : "off",
                      layer->bits, works ? "get" : "do not get", text_printable(arena, layer->path),
                      is_present(arena, layer) ? "" : ", which is missing");
        if (proof->why)
            buffer_format(arena, &text, "  It is registered, but %s.\n  %s\n", proof->why,
                          proof->fix);
        if (works && with_change)
            describe_change(arena, &text, &layer->before, proof);
        on &= works;
    }
    FOR_EACH (entry, registered)
        if (!entry->is_ours)
            buffer_format(arena, &text, "Another copy of clshim is on for %u-bit programs: %s\n",
                          entry->bits, text_printable(arena, entry->path));
    tool_print(arena, text.bytes);
    return on;
}

/* Asked first, since Windows lets a 32-bit program write to a private copy of the key instead. */
static const char *privilege_fault(struct arena *arena)
{
    return os_privilege(arena) == ELEVATED ? NULL : "run this from an administrator's prompt";
}

static const char *obstacle(struct arena *arena, const char *folder, registration_list own)
{
    const char *fault = privilege_fault(arena);
    FOR_EACH (layer, own)
        fault = fault ? fault : file_fault(arena, layer);
    if (fault)
        return fault;
    if (os_library_is_foreign(arena, own.items[0].path))
        return text_format(arena, "%s is from the zip for another architecture", own.items[0].path);
    /* The loader would open the nearest spelling, which any user may be able to create. */
    if (!fits_code_page(arena, folder))
        return text_format(arena,
                           "the system's loader cannot spell %s in this system's code page. Put "
                           "clshim in a folder whose path is all ASCII",
                           folder);
    fault = permissions_fault(arena, folder);
    return fault ? text_format(arena,
                               "%s. As administrator, copy the files to a new folder in Program "
                               "Files, and run the tool there",
                               fault)
                 : NULL;
}

/* It must not stay on where it leaves programs worse off than they were. */
static const char *harm_of(struct arena *arena, const struct layer_registration *layer)
{
    const struct proof *proof = &layer->proof;
    if (proof->state == LAYER_BLOCKED)
        return text_format(arena, "%s was not turned on, because %s. %s", layer->path, proof->why,
                           proof->fix);
    if (proof->failure && !layer->before.failure)
        return text_format(arena, "%s was not turned on, because with it a program %s", layer->path,
                           proof->failure);
    return NULL;
}

static void restore(struct arena *arena, registration_list own, registration_list before)
{
    registration_list now = registered_layers(arena, own);
    FOR_EACH (entry, now)
        if (!holds(before, entry))
            layers_key_remove(arena, entry->bits, entry->path);
    FOR_EACH (entry, before)
        if (!holds(now, entry))
            layers_key_add(arena, entry->bits, entry->path);
}

static const char *turn_on(struct arena *arena, const char *folder, registration_list own)
{
    registration_list before = registered_layers(arena, own);
    const char *error = obstacle(arena, folder, own);
    if (error)
        return error;
    FOR_EACH (layer, own)
        layer->before = prove_layer(arena, layer->path);
    FOR_EACH (layer, own)
        error = error ? error : layers_key_add(arena, layer->bits, layer->path);
    /* A 32-bit copy has nothing to put in the place of a 64-bit one. */
    FOR_EACH (entry, before)
        if (!error && !entry->is_ours && entry->bits <= own.items[0].bits)
            error = layers_key_remove(arena, entry->bits, entry->path);
    if (!error)
        prove_registered(arena, own);
    FOR_EACH (layer, own)
        error = error ? error : harm_of(arena, layer);
    if (error)
        restore(arena, own, before);
    return error;
}

static const char *turn_off(struct arena *arena, registration_list own, bool this_copy)
{
    registration_list registered = registered_layers(arena, own);
    const char *error = NULL;
    FOR_EACH (entry, registered)
        if (!error && (entry->is_ours || !this_copy)) {
            error = privilege_fault(arena);
            error = error ? error : layers_key_remove(arena, entry->bits, entry->path);
        }
    return error;
}

static int act(struct arena *arena, const char *action, bool this_copy)
{
    const char *self = os_own_path(arena);
    const char *folder = self ? os_real_path(arena, path_beside(arena, self, ".")) : NULL;
    if (!folder)
        return fail(arena, "cannot tell which folder this tool is in");
    registration_list own = own_layers(arena, folder);
    bool on = strcmp(action, "on") == 0, off = strcmp(action, "off") == 0;
    const char *error = on    ? turn_on(arena, folder, own)
                        : off ? turn_off(arena, own, this_copy)
                              : NULL;
    if (error)
        return fail(arena, error);
    if (!on && !off)
        prove_registered(arena, own);
    return report(arena, own, on) || off ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int usage_error(struct arena *arena, const char *complaint)
{
    return tool_usage_error(arena, "clshim-enable", complaint);
}

int tool_main(struct arena *arena, string_list arguments)
{
    const char *action = NULL;
    bool this_copy = false;
    FOR_EACH (argument, arguments) {
        const char *word = *argument;
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            return tool_print(arena, help) ? EXIT_SUCCESS : EXIT_FAILURE;
        if (strcmp(word, "--version") == 0)
            return tool_print(arena, "clshim-enable " CLSHIM_VERSION "\n") ? EXIT_SUCCESS
                                                                           : EXIT_FAILURE;
        if (strcmp(word, "--this-copy") == 0)
            this_copy = true;
        else if (strcmp(word, "on") != 0 && strcmp(word, "off") != 0 && strcmp(word, "status") != 0)
            return usage_error(arena, text_format(arena, "unknown argument \"%s\"", word));
        else if (action)
            return usage_error(arena, "give only one of on, off and status");
        else
            action = word;
    }
    if (!action)
        return usage_error(arena, "give on, off or status");
    if (this_copy && strcmp(action, "off") != 0)
        return usage_error(arena, "--this-copy goes only with off");
    return act(arena, action, this_copy);
}
