/* Implements os/library.h. */
#include "os/library.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/process.h"
#include "os/windows/win32.h"

#include <userenv.h>

/* The current folder is left out, since anyone may have put a DLL there. An elevated process uses
 * only the machine's PATH, which the administrator controls, and expands none of the user's
 * variables in it. */
string_list system_search_folders(struct arena *arena)
{
    wchar_t *list = arena_alloc(arena, MAX_WIDE_LENGTH + 2 * MAX_PATH, sizeof *list), *end = list;
    end += GetSystemDirectoryW(end, MAX_PATH);
    *end++ = ';';
    end += GetSystemWindowsDirectoryW(end, MAX_PATH);
    *end++ = ';';
    if (os_privilege(arena) == UNPRIVILEGED) {
        GetEnvironmentVariableW(L"PATH", end, MAX_WIDE_LENGTH);
    } else {
        FIND_IN_SYSTEM(L"userenv.dll", ExpandEnvironmentStringsForUserW, expand);
        if (expand)
            expand(NULL, L"%PATH%", end, MAX_WIDE_LENGTH);
    }
    return text_split(arena, from_wide(arena, list), ";");
}

static void add_if_present(struct arena *arena, string_list *paths, const char *path)
{
    if (os_file_info(arena, path).type != PATH_MISSING)
        *LIST_ADD(arena, *paths) = path;
}

string_list os_library_candidates(struct arena *arena, const char *name)
{
    if (!strchr(text_file_name(name), '.'))
        name = text_format(arena, "%s.dll", name);
    bool is_bare = text_file_name(name) == name;
    const char *program = is_bare ? module_path(arena, NULL) : "";
    string_list paths = {0}, folders = is_bare ? system_search_folders(arena) : (string_list){0};
    if (program)
        add_if_present(arena, &paths, path_beside(arena, program, name));
    FOR_EACH (folder, folders)
        add_if_present(arena, &paths, path_join(arena, *folder, name));
    return paths;
}

/* A child never searches the same folders, because the search begins beside its own executable. */
bool os_child_finds_library(struct arena *arena, const char *path)
{
    (void)arena, (void)path;
    return false;
}

/* The ordinary search includes the current folder and the user's PATH, so an elevated process names
 * the folders itself. Added folders are searched before System32, so they are used only in a second
 * attempt. */
static HMODULE load(struct arena *arena, const wchar_t *path)
{
    if (os_privilege(arena) == UNPRIVILEGED)
        return LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    const DWORD search = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    HMODULE module = LoadLibraryExW(path, NULL, search);
    if (module || GetLastError() != ERROR_MOD_NOT_FOUND)
        return module;
    string_list folders = system_search_folders(arena);
    LIST(DLL_DIRECTORY_COOKIE) added = {0};
    FOR_EACH (folder, folders)
        *LIST_ADD(arena, added) = AddDllDirectory(to_wide(arena, *folder));
    module = LoadLibraryExW(path, NULL, search);
    FOR_EACH (cookie, added)
        if (*cookie)
            RemoveDllDirectory(*cookie);
    return module;
}

/* Windows resolves the names of API sets itself, and no file need have them. */
static bool needs_no_file(struct arena *arena, const char *name)
{
    return nocase_starts_with(name, "api-") || nocase_starts_with(name, "ext-") ||
           GetModuleHandleW(to_wide(arena, name));
}

/* Windows does not say which DLL it missed, so this follows the imports as its loader does. */
static string_list missing_dlls(struct arena *arena, const char *path)
{
    string_list files = {0}, seen = {0}, missing = {0}, folders = system_search_folders(arena);
    *LIST_ADD(arena, files) = path;
    for (size_t i = 0; i < files.count; i++) {
        string_list imports = imported_dlls(arena, files.items[i]);
        FOR_EACH (name, imports) {
            if (list_has(seen, *name) || needs_no_file(arena, *name))
                continue;
            *LIST_ADD(arena, seen) = *name;
            string_list found = {0};
            add_if_present(arena, &found, path_beside(arena, path, *name));
            FOR_EACH (folder, folders)
                if (!found.count)
                    add_if_present(arena, &found, path_join(arena, *folder, *name));
            if (found.count)
                *LIST_ADD(arena, files) = found.items[0];
            else
                *LIST_ADD(arena, missing) =
                    i ? text_format(arena, "%s (for %s)", *name, text_file_name(files.items[i]))
                      : *name;
        }
    }
    return missing;
}

static const char *load_error_text(struct arena *arena, const char *path, DWORD error)
{
    if (error != ERROR_MOD_NOT_FOUND)
        return error_text(arena, error);
    string_list missing = missing_dlls(arena, path);
    return text_format(arena, "a DLL that it needs is missing: %s",
                       missing.count ? text_join(arena, missing, ", ") : error_text(arena, error));
}

/* Loads by full path, since only then does Windows search the driver's folder for its
 * dependencies. */
struct os_library *os_library_open(struct arena *arena, const char *name, enum open_mode mode,
                                   struct open_failure *failure)
{
    const char *path = library_locate(arena, name);
    HMODULE module = NULL;
    DWORD error = ERROR_FILE_NOT_FOUND, error_mode;
    if (path && mode == OPEN_IF_LOADED) {
        GetModuleHandleExW(0, wide_path(arena, path), &module);
    } else if (path) {
        SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &error_mode);
        module = load(arena, wide_path(arena, path));
        error = GetLastError();
        SetThreadErrorMode(error_mode, NULL);
    }
    if (!module && error == ERROR_NOACCESS)
        *failure =
            (struct open_failure){"crashed with exception 0xC0000005 while being loaded", true};
    else if (!module)
        *failure = (struct open_failure){
            .message = text_format(arena, "%s: %s", name, load_error_text(arena, path, error))};
    return (struct os_library *)module;
}

void os_library_close(struct os_library *library)
{
    FreeLibrary((HMODULE)library);
}

any_function os_library_function(struct os_library *library, const char *name)
{
    return (any_function)GetProcAddress((HMODULE)library, name);
}

/* Windows has no SONAME: two DLLs of the same name from different folders do not conflict. */
const char *os_library_soname(struct os_library *library)
{
    (void)library;
    return "";
}

bool os_library_has_loader_name(struct os_library *library)
{
    const char *image = (const char *)library;
    DWORD offset = headers_of(image)
                       ->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT]
                       .VirtualAddress;
    const IMAGE_EXPORT_DIRECTORY *exports = (const void *)(image + offset);
    return offset && nocase_equal(image + exports->Name, "OpenCL.dll");
}

const char *os_library_holding(struct arena *arena, const void *address)
{
    HMODULE module;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              address, &module)
               ? module_path(arena, module)
               : NULL;
}

/* Windows has no global scope: each import of a DLL names the DLL that it comes from. */
any_function os_global_function(const char *name)
{
    (void)name;
    return NULL;
}

bool os_loader_is_global(void)
{
    return false;
}

bool os_is_own_function(any_function function)
{
    return (uintptr_t)function - (uintptr_t)&own_image <
           headers_of(&own_image)->OptionalHeader.SizeOfImage;
}

/* No wait is needed, because on Windows a DLL must not call OpenCL while it is being loaded. */
void os_await_linker(void)
{
}

void os_pin_library_holding(const void *address)
{
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       address, &module);
}
