#include "enable/windows/layers_key.h"

#include "os/windows/win32.h"

static const wchar_t key_name[] = L"SOFTWARE\\Khronos\\OpenCL\\Layers";

static REGSAM view(unsigned bits)
{
    return bits == 32 ? KEY_WOW64_32KEY : KEY_WOW64_64KEY;
}

/* Whether this Windows has a registry view for such programs. A 32-bit Windows would return its
 * only key for either view. */
static bool has_view(unsigned bits)
{
    BOOL is_32_on_64 = FALSE;
    IsWow64Process(GetCurrentProcess(), &is_32_on_64);
    return bits <= 8 * sizeof(void *) || is_32_on_64;
}

string_list layers_key_read(struct arena *arena, unsigned bits)
{
    string_list paths = {0};
    HKEY key;
    if (!has_view(bits) || RegOpenKeyExW(HKEY_LOCAL_MACHINE, key_name, 0,
                                         KEY_QUERY_VALUE | view(bits), &key) != ERROR_SUCCESS)
        return paths;
    wchar_t *name = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *name);
    for (DWORD index = 0, type;; index++) {
        DWORD length = MAX_WIDE_LENGTH;
        if (RegEnumValueW(key, index, name, &length, NULL, &type, NULL, NULL) != ERROR_SUCCESS)
            break;
        if (type == REG_DWORD)
            *LIST_ADD(arena, paths) = from_wide(arena, name);
    }
    RegCloseKey(key);
    return paths;
}

static const char *change(struct arena *arena, unsigned bits, const char *path, bool add)
{
    /* The layer with the lowest number is next to the drivers, so other layers see the ranked
     * devices. */
    const DWORD priority = 0;
    const wchar_t *name = to_wide(arena, path);
    HKEY key;
    LSTATUS status = RegCreateKeyExW(HKEY_LOCAL_MACHINE, key_name, 0, NULL, 0,
                                     KEY_SET_VALUE | view(bits), NULL, &key, NULL);
    if (status == ERROR_SUCCESS) {
        status =
            add ? RegSetValueExW(key, name, 0, REG_DWORD, (const BYTE *)&priority, sizeof priority)
                : RegDeleteValueW(key, name);
        RegCloseKey(key);
    }
    if (status == ERROR_SUCCESS)
        return NULL;
    return text_format(arena, "cannot change HKLM\\%s for %u-bit programs: %s",
                       from_wide(arena, key_name), bits, error_text(arena, (DWORD)status));
}

const char *layers_key_add(struct arena *arena, unsigned bits, const char *path)
{
    return change(arena, bits, path, true);
}

const char *layers_key_remove(struct arena *arena, unsigned bits, const char *path)
{
    return change(arena, bits, path, false);
}
