/* Reads the GPU that the user has chosen for a program under Settings > Display > Graphics. */
#include "base/pattern.h"
#include "os/windows/win32.h"

static bool is_program(struct arena *arena, const char *path, const char *program)
{
    const char *name = text_file_name(program) == program ? text_file_name(path) : path;
    return nocase_equal(name, program) || nocase_equal(name, text_format(arena, "%s.exe", program));
}

/* Returns one setting from a value such as "AutoHDREnable=1;GpuPreference=2;", or NULL. */
static const char *setting_of(struct arena *arena, registry_value_list values, const char *program,
                              const char *start)
{
    FOR_EACH (value, values) {
        bool applies = program && is_program(arena, value->name, program);
        string_list settings = text_split(arena, applies ? value->text : NULL, ";");
        FOR_EACH (setting, settings)
            if (nocase_starts_with(*setting, start))
                return *setting + strlen(start);
    }
    return NULL;
}

/* This declaration is from appmodel.h, which mingw lacks. */
LONG WINAPI GetCurrentApplicationUserModelId(UINT32 *length, PWSTR id);

/* A packaged app's setting is stored under its id, such as Family!App, and not under its path. */
static const char *name_in_settings(struct arena *arena, const char *program)
{
    FIND_IN_SYSTEM(L"kernel32.dll", GetCurrentApplicationUserModelId, get_id);
    wchar_t id[MAX_PATH];
    return get_id && get_id(&(UINT32){MAX_PATH}, id) == 0 ? from_wide(arena, id) : program;
}

/* Whether the first adapter is the user's "default high performance GPU", whose ids have the form
 * 10DE&2684&89321043. */
static bool is_first_adapter(struct arena *arena, const char *ids)
{
    adapter_list adapters = ids ? os_adapters(arena, false) : (adapter_list){0};
    return adapters.count &&
           nocase_starts_with(ids, text_format(arena, "%04x&%04x", adapters.items->vendor_id,
                                               adapters.items->device_id));
}

/* The stored number is a DXGI_GPU_PREFERENCE, or a flag which says that the user picked an
 * adapter. */
enum gpu_preference os_gpu_preference(struct arena *arena, const char *program)
{
    registry_value_list values = registry_values(
        arena, HKEY_CURRENT_USER, "Software\\Microsoft\\DirectX\\UserGpuPreferences");
    const char *text =
        setting_of(arena, values, name_in_settings(arena, program), "GpuPreference=");
    const char *best = setting_of(arena, values, "DirectXUserGlobalSettings", "HighPerfAdapter=");
    uint32_t number = 0;
    if (text && text_to_number(text, 10, UINT32_MAX, &number) && number == 1)
        return GPU_POWER_SAVING;
    if (number > 2 || is_first_adapter(arena, best))
        return GPU_SPECIFIC;
    return number ? GPU_HIGH_PERFORMANCE : GPU_NO_PREFERENCE;
}
