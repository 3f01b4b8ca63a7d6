/* Reads Khronos's registry keys, in which each value's name is a path. A 32-bit process has its own
 * copy of each key. */
#include "os/windows/win32.h"

#include <stdlib.h>

#define KHRONOS_KEY "SOFTWARE\\Khronos\\OpenCL\\"

static void close_key(void *key)
{
    RegCloseKey(key);
}

static int by_number_then_name(const void *left, const void *right)
{
    const struct registry_value *a = left, *b = right;
    return a->number != b->number ? COMPARE(a->number, b->number) : strcmp(a->name, b->name);
}

static struct registry_value read_value(struct arena *arena, HKEY key, const wchar_t *name)
{
    struct registry_value value = {.name = from_wide(arena, name)};
    wchar_t text[512];
    value.is_number = RegGetValueW(key, NULL, name, RRF_RT_REG_DWORD, NULL, &value.number,
                                   &(DWORD){sizeof value.number}) == ERROR_SUCCESS;
    if (RegGetValueW(key, NULL, name, RRF_RT_REG_SZ, NULL, text, &(DWORD){sizeof text}) == 0)
        value.text = from_wide(arena, text);
    return value;
}

registry_value_list registry_values(struct arena *arena, HKEY root, const char *key_name)
{
    registry_value_list values = {0};
    HKEY key;
    if (RegOpenKeyExW(root, to_wide(arena, key_name), 0, KEY_QUERY_VALUE, &key) != ERROR_SUCCESS)
        return values;
    struct deferred closing;
    arena_defer(arena, &closing, close_key, key);
    wchar_t *name = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *name);
    for (DWORD index = 0; RegEnumValueW(key, index, name, &(DWORD){MAX_WIDE_LENGTH}, NULL, NULL,
                                        NULL, NULL) == ERROR_SUCCESS;
         index++)
        if (*name)
            *LIST_ADD(arena, values) = read_value(arena, key, name);
    arena_run_deferred(arena, &closing);
    LIST_SORT(values, by_number_then_name);
    return values;
}

void find_registry_drivers(struct arena *arena, system_driver_list *drivers)
{
    registry_value_list values = registry_values(arena, HKEY_LOCAL_MACHINE, KHRONOS_KEY "Vendors");
    FOR_EACH (value, values) {
        struct system_driver driver = {value->name, "HKLM\\" KHRONOS_KEY "Vendors",
                                       .in_vendors_key = true};
        driver.disabled = value->is_number && value->number;
        if (driver.disabled)
            driver.error = text_format(
                arena, "switched off in the registry: its value is %lu, not 0", value->number);
        else if (!value->is_number)
            driver.error = "its value in the registry is not a REG_DWORD";
        *LIST_ADD(arena, *drivers) = driver;
    }
}

string_list os_system_layers(struct arena *arena)
{
    string_list layers = {0};
    registry_value_list values = registry_values(arena, HKEY_LOCAL_MACHINE, KHRONOS_KEY "Layers");
    FOR_EACH (value, values)
        if (value->is_number)
            *LIST_ADD(arena, layers) = value->name;
    return layers;
}

const wchar_t *driver_value_name(void)
{
    BOOL is_32_on_64 = FALSE;
    IsWow64Process(GetCurrentProcess(), &is_32_on_64);
    return is_32_on_64 ? L"OpenCLDriverNameWow" : L"OpenCLDriverName";
}
