/* The part of common/layer_check.h that runs in clshim-probe. It starts OpenCL as any program
 * would, and reports whether the layer is in effect, and if not, why. */
#include "common/layer_check.h"

#include "api/query.h"
#include "clshim-probe/channel.h"
#include "common/other_loaders.h"
#include "os/files.h"
#include "os/process.h"
#include "settings/configure.h"
#include "system/probe_process.h"
#include "system/windows/code_page.h"
#include "system/windows/user_layers.h"

#include <stdlib.h>

#define LAYERS_KEY "SOFTWARE\\Khronos\\OpenCL\\Layers"
#define UPDATE_DRIVER "Install a current graphics driver, which brings that loader."

static void send_line(struct arena *arena, char letter, const char *text)
{
    const char *line = text_format(arena, "%c%s\n", letter, text_printable(arena, text));
    channel_send_body(line, strlen(line));
}

/* Searches the loader's bytes for the text. Its version number would not tell what it supports,
 * because vendors give their builds numbers of their own. */
static bool loader_mentions(struct arena *arena, const char *loader, const char *text)
{
    enum { LARGEST_LOADER_KIB = 64 * 1024 };
    struct file_bytes file = os_read_file(arena, loader, LARGEST_LOADER_KIB);
    size_t size = strlen(text) + 1;
    for (size_t at = 0; at + size <= file.size; at++)
        if (memcmp(file.bytes + at, text, size) == 0)
            return true;
    return false;
}

/* The Khronos loader reads each value into a DWORD, and gives up at the first that does not fit. */
static const char *blocking_value(struct arena *arena, const char *layer)
{
    wchar_t *name = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *name);
    const wchar_t *own = to_wide(arena, layer);
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, LAYERS_KEY, 0, KEY_QUERY_VALUE, &key) != ERROR_SUCCESS)
        return NULL;
    bool found = false;
    for (DWORD i = 0, size = 0; !found; i++) {
        LSTATUS status =
            RegEnumValueW(key, i, name, &(DWORD){MAX_WIDE_LENGTH}, NULL, NULL, NULL, &size);
        if (status != ERROR_SUCCESS || _wcsicmp(name, own) == 0)
            break;
        found = size > sizeof(DWORD);
    }
    RegCloseKey(key);
    return found ? from_wide(arena, name) : NULL;
}

static struct layer_check not_loaded(const char *why, const char *fix)
{
    return (struct layer_check){LAYER_NOT_LOADED, why, .fix = fix};
}

static struct layer_check why_not_loaded(struct arena *arena, const char *loader, const char *layer)
{
    if (!LoadLibraryW(wide_path(arena, layer))) {
        const char *error = error_text(arena, GetLastError());
        return (struct layer_check){LAYER_BLOCKED,
                                    text_format(arena, "Windows does not load it: %s", error),
                                    .fix = "Install clshim again, and have Windows allow it."};
    }
    if (is_clshim_file(arena, loader))
        return (struct layer_check){
            LAYER_SWITCHED_OFF, "the system's OpenCL.dll is clshim itself",
            .fix = "Nothing needs to be done: it applies the rules without a layer."};
    bool is_in_key = list_has(os_system_layers(arena), layer);
    if (!is_in_key && !loader_mentions(arena, loader, LAYERS_VARIABLE))
        return not_loaded("the system's OpenCL.dll takes no layers from " LAYERS_VARIABLE,
                          UPDATE_DRIVER);
    if (is_in_key && !loader_mentions(arena, loader, LAYERS_KEY))
        return not_loaded("the system's OpenCL.dll takes no layers from the registry, as the "
                          "Khronos loader does from 3.0.4",
                          UPDATE_DRIVER);
    if (!fits_code_page(arena, layer))
        return not_loaded(
            "its path cannot be written in this system's code page, which the loader uses",
            "Put clshim in a folder whose path is all ASCII.");
    if (!is_in_key && os_privilege(arena) == ELEVATED)
        return not_loaded("the loader ignores " LAYERS_VARIABLE " in an elevated program",
                          "Try again from an ordinary prompt.");
    const char *value = is_in_key ? blocking_value(arena, layer) : NULL;
    if (value)
        return not_loaded(
            text_format(arena,
                        "the loader stops at the value \"%s\" before it, which is not a REG_DWORD",
                        value),
            text_format(arena, "Run `reg delete HKLM\\" LAYERS_KEY " %s /reg:%zu`.",
                        *value ? text_format(arena, "/v \"%s\"", value) : "/ve",
                        8 * sizeof(void *)));
    return not_loaded("the system's OpenCL.dll did not load it",
                      "To see why, run a program with OCL_ICD_ENABLE_TRACE set to 1.");
}

static struct layer_check why_inactive(struct arena *arena, const char *layer)
{
    struct settings settings = configure(arena, this_program(arena), layer);
    const char *origin = NULL;
    FOR_EACH (line, settings.lines)
        if (line->applies && !line->complained && strcmp(line->key, "layer") == 0)
            origin = line->origin;
    if (settings.layer || !origin)
        return not_loaded("it is loaded, but calls do not reach it", "Turn the other layers off.");
    return (struct layer_check){LAYER_SWITCHED_OFF,
                                text_format(arena, "%s switches it off", origin),
                                .fix = "To turn it on again, remove that setting."};
}

static struct layer_check check_in_loader(struct arena *arena, const union cl_table *calls,
                                          const char *loader, const char *layer)
{
    /* An old loader may load its layers only on the first call. */
    calls->clGetPlatformIDs(0, NULL, &(cl_uint){0});
    if (!GetModuleHandleW(wide_path(arena, layer)))
        return why_not_loaded(arena, loader, layer);
    if (!calls->clGetExtensionFunctionAddress("clSelectDevicesCLSHIM"))
        return why_inactive(arena, layer);
    return (struct layer_check){.state = LAYER_IN_EFFECT};
}

static void send_state(struct arena *arena, struct layer_check check)
{
    send_line(arena, LINE_STATE, text_format(arena, "%d", (int)check.state));
    if (check.why) {
        send_line(arena, LINE_WHY, check.why);
        send_line(arena, LINE_FIX, check.fix);
    }
}

static void send_platform(struct arena *arena, const union cl_table *calls, cl_platform_id platform)
{
    cl_device_id devices[MAX_DEVICES] = {NULL};
    calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, NULL);
    string_list names = {0};
    for (size_t i = 0; i < MAX_DEVICES && devices[i]; i++)
        *LIST_ADD(arena, names) =
            query_name(&(struct query){arena, calls, .device = devices[i]}, CL_DEVICE_NAME);
    const char *name =
        query_name(&(struct query){arena, calls, .platform = platform}, CL_PLATFORM_NAME);
    send_line(arena, LINE_PLATFORM,
              text_format(arena, "%s: %s", name,
                          names.count ? text_join(arena, names, ", ") : "no device"));
}

static void send_order(struct arena *arena, const union cl_table *calls)
{
    channel_enter_stage("listing devices");
    cl_platform_id platforms[MAX_PLATFORMS] = {NULL};
    calls->clGetPlatformIDs(MAX_PLATFORMS, platforms, NULL);
    for (size_t i = 0; i < MAX_PLATFORMS && platforms[i]; i++)
        send_platform(arena, calls, platforms[i]);
}

static void check_and_send(struct arena *arena, const char *layer)
{
    /* Windows redirects a 32-bit process from this folder to SysWOW64. */
    wchar_t folder[MAX_PATH] = L"";
    GetSystemDirectoryW(folder, MAX_PATH);
    const char *path = path_join(arena, from_wide(arena, folder), "OpenCL.dll");
    channel_enter_stage("starting OpenCL");
    HMODULE loader = LoadLibraryW(wide_path(arena, path));
    if (!loader) {
        const char *error = error_text(arena, GetLastError());
        send_state(
            arena,
            not_loaded(text_format(arena, "the system has no OpenCL.dll that loads: %s", error),
                       UPDATE_DRIVER));
        return;
    }
    union cl_table calls;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        calls.slots[slot] = (any_function)GetProcAddress(loader, slot_names[slot]);
    send_state(arena, check_in_loader(arena, &calls, path, layer));
    send_order(arena, &calls);
}

int layer_check_main(struct arena *arena, const char *layer)
{
    if (!helper_begin())
        return EXIT_FAILURE;
    channel_greet();
    check_and_send(arena, layer);
    channel_finish();
    return EXIT_SUCCESS;
}
