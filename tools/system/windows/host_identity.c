#include "system/host_identity.h"

#include "os/process.h"
#include "os/windows/win32.h"

/* GetVersionEx is not used, because it reports no later version than the program's manifest
 * names. */
const char *os_release(struct arena *arena)
{
    OSVERSIONINFOW version = windows_version();
    const char *processor = os_variable(arena, "PROCESSOR_ARCHITECTURE");
    return text_format(arena, "Windows %lu.%lu.%lu %s", version.dwMajorVersion,
                       version.dwMinorVersion, version.dwBuildNumber, processor ? processor : "?");
}

static string_list values_of(struct arena *arena, const char *variables)
{
    string_list names = text_split(arena, variables, " "), values = {0};
    FOR_EACH (name, names)
        if (os_variable(arena, *name))
            *LIST_ADD(arena, values) = os_variable(arena, *name);
    return values;
}

struct private_names os_private_names(struct arena *arena)
{
    struct private_names names = {values_of(arena, "USERPROFILE HOME"),
                                  values_of(arena, "USERNAME"),
                                  values_of(arena, "COMPUTERNAME USERDOMAIN USERDNSDOMAIN")};
    /* The profile also has a short path, such as C:\Users\ALEXAN~1, which TEMP often uses. */
    const char *profile = os_variable(arena, "USERPROFILE");
    wchar_t short_path[MAX_PATH];
    DWORD length = profile ? GetShortPathNameW(to_wide(arena, profile), short_path, MAX_PATH) : 0;
    if (length && length < MAX_PATH)
        *LIST_ADD(arena, names.homes) = from_wide(arena, short_path);
    return names;
}
