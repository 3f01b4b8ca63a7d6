/* Finds OpenCLOn12, the driver in Microsoft's compatibility pack. */
#include "os/files.h"
#include "os/library.h"
#include "os/windows/win32.h"

#define FAMILY L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe"

/* These declarations are from appmodel.h, which mingw lacks. Lengths are in characters. */
LONG WINAPI GetPackagesByPackageFamily(PCWSTR family, UINT32 *count, PWSTR *names, UINT32 *length,
                                       PWSTR buffer);
LONG WINAPI GetPackagePathByFullName(PCWSTR name, UINT32 *length, PWSTR path);

void find_package_drivers(struct arena *arena, system_driver_list *drivers)
{
    FIND_IN_SYSTEM(L"kernel32.dll", GetPackagesByPackageFamily, list);
    FIND_IN_SYSTEM(L"kernel32.dll", GetPackagePathByFullName, get_path);
    wchar_t *names[64];
    UINT32 count = COUNT_OF(names);
    if (!list || !get_path ||
        list(FAMILY, &count, names, &(UINT32){MAX_WIDE_LENGTH},
             arena_alloc(arena, MAX_WIDE_LENGTH, sizeof(wchar_t))) != ERROR_SUCCESS)
        return;

    const char *kind = os_architecture() == IMAGE_FILE_MACHINE_ARM64 ? "arm64"
                       : sizeof(void *) == 8                         ? "x64"
                                                                     : "x86";
    /* The family may also have resource packages. If no package has the driver, the last is
     * reported. */
    struct system_driver driver = {.library = NULL};
    for (UINT32 i = 0; i < count; i++) {
        wchar_t *folder = arena_alloc(arena, MAX_WIDE_LENGTH + 1, sizeof *folder);
        if (get_path(names[i], &(UINT32){MAX_WIDE_LENGTH}, folder) != ERROR_SUCCESS)
            continue;
        driver.library =
            text_format(arena, "%s\\%s\\OpenCLOn12.dll", from_wide(arena, folder), kind);
        driver.source = text_format(arena, "package %s", from_wide(arena, names[i]));
        if (os_file_info(arena, driver.library).type == PATH_FILE)
            break;
    }
    if (driver.library)
        *LIST_ADD(arena, *drivers) = driver;
}
