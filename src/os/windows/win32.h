/* Helpers for the Windows code of the library and the tools. */
#pragma once

#include "base/function.h"
#include "os/system.h"

#include <windows.h>

/* No path and no registry name is longer than this. */
enum { MAX_WIDE_LENGTH = 32768 };

/* The start of this DLL or executable in memory, which the linker defines. */
extern IMAGE_DOS_HEADER own_image __asm__(IMAGE_BASE_SYMBOL);

/* Returns the headers of a DLL or executable that is loaded in memory. */
const IMAGE_NT_HEADERS *headers_of(const void *image);
/* Returns the names of the DLLs that this file imports, except those that it loads on demand. */
string_list imported_dlls(struct arena *arena, const char *path);

wchar_t *to_wide(struct arena *arena, const char *text);
char *from_wide(struct arena *arena, const wchar_t *text);
/* Converts a sequence of NUL-terminated strings that ends with an empty one. */
string_list from_wide_list(struct arena *arena, const wchar_t *texts);
/* Returns the absolute path, with the \\?\ prefix if it would exceed the limit of 260
 * characters. */
wchar_t *wide_path(struct arena *arena, const char *path);
/* Converts a path to UTF-8, and removes any \\?\ prefix. */
char *plain_path(struct arena *arena, const wchar_t *path);
const char *module_path(struct arena *arena, HMODULE module);
string_list split_command_line(struct arena *arena, const wchar_t *line);
const char *error_text(struct arena *arena, DWORD error);

/* Opens a file with full sharing, so that another process can replace it while it is being read. */
HANDLE open_file(struct arena *arena, const char *path, DWORD access, DWORD disposition);
/* Writes UTF-16 to a console, and UTF-8 to anything else. */
bool write_text(struct arena *arena, DWORD standard_handle, const char *text);
/* Returns information about the process's token, or NULL. */
void *token_information(struct arena *arena, TOKEN_INFORMATION_CLASS which);
/* Returns the folders in which Windows looks for a DLL after the program's own folder. */
string_list system_search_folders(struct arena *arena);

/* Returns a function of a system DLL, or NULL if this Windows lacks it. Discovery makes all calls
 * other than registry calls through this function, so tests replace it to simulate a machine. */
any_function system_function(const wchar_t *dll, const char *name);
/* Declares `pointer` with the function's type, and looks the function up. */
#define FIND_IN_SYSTEM(dll, name, pointer)                                                         \
    __typeof__(name) *pointer = (__typeof__(name) *)system_function(dll, #name)
/* Calls NtQuerySystemInformation. On return, *size is the size that the answer needs. */
bool query_system(ULONG which, void *answer, ULONG *size);

/* Returns the real version, whatever the program's manifest says. */
OSVERSIONINFOW windows_version(void);
/* Returns the instance ids of the display devices that are present. */
string_list display_devices(struct arena *arena);
/* Whether the adapter is a screen with no GPU of its own, such as Remote Desktop's. */
bool is_indirect_display(const uint8_t luid[LUID_SIZE]);

/* Each source of drivers has its own file. */
void find_adapter_drivers(struct arena *arena, system_driver_list *drivers);
void find_device_drivers(struct arena *arena, system_driver_list *drivers);
void find_package_drivers(struct arena *arena, system_driver_list *drivers);
void find_registry_drivers(struct arena *arena, system_driver_list *drivers);

struct registry_value {
    const char *name, *text; /* text is NULL unless the value is a string */
    bool is_number;
    DWORD number;
};

typedef LIST(struct registry_value) registry_value_list;

/* Returns the key's values, sorted by number and then by name. */
registry_value_list registry_values(struct arena *arena, HKEY root, const char *key_name);
/* Returns the name of the registry value that holds the driver for this process's word size. */
const wchar_t *driver_value_name(void);
