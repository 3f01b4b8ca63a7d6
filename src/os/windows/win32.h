/* Shared by the files of this folder, and by the tools' own. */
#pragma once

#include "base/function.h"
#include "os/system.h"

#include <windows.h>

/* No path, and no name in the registry, is longer. */
enum { MAX_WIDE_LENGTH = 32768 };

/* The start of this DLL or executable in memory, from the linker. */
extern IMAGE_DOS_HEADER own_image __asm__(IMAGE_BASE_SYMBOL);

/* Of a DLL or executable in memory. */
const IMAGE_NT_HEADERS *headers_of(const void *image);
/* The names of the DLLs that must load with this file, less those that it loads on demand. */
string_list imported_dlls(struct arena *arena, const char *path);

wchar_t *to_wide(struct arena *arena, const char *text);
char *from_wide(struct arena *arena, const wchar_t *text);
/* Strings end to end, closed by an empty one. */
string_list from_wide_list(struct arena *arena, const wchar_t *texts);
/* Absolute, and in the form that lifts the limit of 260 characters where it needs that. */
wchar_t *wide_path(struct arena *arena, const char *path);
/* The reverse: without a \\?\ in front. */
char *plain_path(struct arena *arena, const wchar_t *path);
const char *module_path(struct arena *arena, HMODULE module);
string_list split_command_line(struct arena *arena, const wchar_t *line);
const char *error_text(struct arena *arena, DWORD error);

/* Gets in no other process's way, so that a file can be replaced while we read it. */
HANDLE open_file(struct arena *arena, const char *path, DWORD access, DWORD disposition);
/* To a console as characters, and to anything else as UTF-8. */
bool write_text(struct arena *arena, DWORD standard_handle, const char *text);
/* An answer about the process's token, or NULL. */
void *token_information(struct arena *arena, TOKEN_INFORMATION_CLASS which);
/* Where Windows looks for a DLL after the program's own folder. */
string_list system_search_folders(struct arena *arena);

/* NULL where this Windows lacks it. All that discovery calls beyond the registry comes through
 * here, which is the seam where tests put a machine of their own. */
any_function system_function(const wchar_t *dll, const char *name);
/* Declares `pointer`, with the function's own type. */
#define FIND_IN_SYSTEM(dll, name, pointer)                                                         \
    __typeof__(name) *pointer = (__typeof__(name) *)system_function(dll, #name)
/* NtQuerySystemInformation. The size becomes the one that the answer needs. */
bool query_system(ULONG which, void *answer, ULONG *size);

/* The true one, whatever the program's manifest says. */
OSVERSIONINFOW windows_version(void);
/* The instance ids of the display devices that are present. */
string_list display_devices(struct arena *arena);
/* Whether the adapter is a screen with no GPU of its own, such as Remote Desktop's. */
bool is_indirect_display(const uint8_t luid[LUID_SIZE]);

/* The sources of drivers, one file each. */
void find_adapter_drivers(struct arena *arena, system_driver_list *drivers);
void find_device_drivers(struct arena *arena, system_driver_list *drivers);
void find_package_drivers(struct arena *arena, system_driver_list *drivers);
void find_registry_drivers(struct arena *arena, system_driver_list *drivers);

struct registry_value {
    const char *name, *text; /* the text is NULL unless it is a string */
    bool is_number;
    DWORD number;
};

typedef LIST(struct registry_value) registry_value_list;

/* By number, and then by name. */
registry_value_list registry_values(struct arena *arena, HKEY root, const char *key_name);
/* The value that names an adapter's or a device's driver for a process of this width. */
const wchar_t *driver_value_name(void);
