/* OpenCLOn12, from Microsoft's compatibility pack. */
#include "os/files.h"
#include "os/windows/win32.h"

#define FAMILY L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe"

#if defined(__aarch64__)
#define DRIVER_IN_PACKAGE "arm64\\OpenCLOn12.dll"
#elif defined(_WIN64)
#define DRIVER_IN_PACKAGE "x64\\OpenCLOn12.dll"
#else
#define DRIVER_IN_PACKAGE "x86\\OpenCLOn12.dll"
#endif

/* From appmodel.h, which mingw lacks. Lengths are in characters. */
typedef LONG(WINAPI *list_function)(const wchar_t *family, UINT32 *count, wchar_t **names,
                                    UINT32 *length, wchar_t *buffer);
typedef LONG(WINAPI *path_function)(const wchar_t *name, UINT32 *length, wchar_t *path);

static wchar_t **list_packages(struct arena *arena, list_function list, UINT32 *count)
{
    UINT32 length = 0;
    wchar_t **names = NULL;
    LONG status = list(FAMILY, count, NULL, &length, NULL);
    for (int attempt = 0; status == ERROR_INSUFFICIENT_BUFFER && attempt < FETCH_ATTEMPTS;
         attempt++) {
        names = arena_alloc(arena, *count, sizeof *names);
        status = list(FAMILY, count, names, &length, arena_alloc(arena, length, sizeof(wchar_t)));
    }
    return status == ERROR_SUCCESS ? names : NULL;
}

void find_package_drivers(struct arena *arena, system_driver_list *drivers)
{
    list_function list =
        (list_function)system_function(L"kernel32.dll", "GetPackagesByPackageFamily");
    path_function get_path =
        (path_function)system_function(L"kernel32.dll", "GetPackagePathByFullName");
    UINT32 count = 0;
    wchar_t **names = list && get_path ? list_packages(arena, list, &count) : NULL;

    /* The family may also hold packages of resources. If none has the driver, report one. */
    struct system_driver driver = {.library = NULL};
    for (UINT32 i = 0; names && i < count; i++) {
        UINT32 length = MAX_WIDE_LENGTH;
        wchar_t *folder = arena_alloc(arena, length + 1, sizeof *folder);
        if (get_path(names[i], &length, folder) != ERROR_SUCCESS)
            continue;
        driver.library = path_join(arena, from_wide(arena, folder), DRIVER_IN_PACKAGE);
        driver.source = text_format(arena, "package %s", from_wide(arena, names[i]));
        if (os_file_info(arena, driver.library).type == PATH_FILE)
            break;
    }
    if (driver.library)
        *LIST_ADD(arena, *drivers) = driver;
}
