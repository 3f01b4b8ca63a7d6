#include "system/windows/loaders.h"

#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/windows/win32.h"
#include "startup/own_layer.h"
#include "system/doctor_support.h"
#include "system/windows/user_layers.h"

#define LOADER_NAME "OpenCL.dll"

const char *const loader_names[] = {LOADER_NAME, NULL};

bool is_wow64(HANDLE process)
{
    BOOL answer = FALSE;
    return IsWow64Process(process, &answer) && answer;
}

/* Windows searches the program's own folder first. For a 32-bit process on a 64-bit Windows,
 * SysWOW64 takes the place of System32. The executable and the process may be NULL. */
static string_list search_order(struct arena *arena, const char *name, const char *executable,
                                HANDLE process)
{
    string_list copies = {0}, folders = system_search_folders(arena);
    wchar_t wow64_folder[MAX_PATH];
    if (process && is_wow64(process) && GetSystemWow64DirectoryW(wow64_folder, MAX_PATH))
        folders.items[0] = from_wide(arena, wow64_folder);
    if (executable)
        *LIST_ADD(arena, copies) = path_beside(arena, executable, name);
    FOR_EACH (folder, folders)
        *LIST_ADD(arena, copies) = path_join(arena, *folder, name);
    return copies;
}

/* Returns a program in the current folder, or NULL. clshim's own tools are skipped, or a zip that
 * was only unpacked would look like a deployment. */
static const char *program_in_current_folder(struct arena *arena)
{
    string_list files = os_list_folder(arena, plain_path(arena, wide_path(arena, ".")), "");
    FOR_EACH (file, files)
        if (nocase_ends_with(*file, ".exe") &&
            !nocase_starts_with(text_file_name(*file), "clshim-"))
            return *file;
    return NULL;
}

string_list os_loader_copies(struct arena *arena, const char *name, const char *executable)
{
    if (!executable)
        executable = program_in_current_folder(arena);
    return search_order(arena, name, executable, NULL);
}

const char *loader_found_by(struct arena *arena, const char *executable, HANDLE process)
{
    string_list copies = search_order(arena, LOADER_NAME, executable, process);
    /* A DLL that is foreign to this tool may still suit a process of another architecture. */
    FOR_EACH (copy, copies)
        if (os_file_info(arena, *copy).type == PATH_FILE &&
            (process || !os_library_is_foreign(arena, *copy)))
            return *copy;
    return NULL;
}

static bool has_own_layer(string_list layers)
{
    FOR_EACH (layer, layers)
        if (is_clshim_layer(*layer))
            return true;
    return false;
}

bool layer_is_on_here(struct arena *arena)
{
    return has_own_layer(os_system_layers(arena)) ||
           (os_privilege(arena) == UNPRIVILEGED && has_own_layer(inherited_layers(arena)));
}

static const char *folder_of(struct arena *arena, const char *file)
{
    return plain_path(arena, wide_path(arena, path_beside(arena, file, ".")));
}

static const char *advice_to_copy(struct arena *arena, const char *library, const char *executable)
{
    if (executable && os_library_is_foreign(arena, executable))
        return text_format(arena,
                           "copy " LOADER_NAME " and clshim-probe.exe into %s, from the zip for "
                           "that program's architecture.",
                           folder_of(arena, executable));
    return text_format(arena,
                       "copy " LOADER_NAME
                       " and clshim-probe.exe from %s into %s. Rename any " LOADER_NAME
                       " that is there first.",
                       folder_of(arena, library),
                       executable ? folder_of(arena, executable) : "the folder of its .exe");
}

/* The commands are relative because cmd and PowerShell quote a program's path differently. */
static const char *advice_to_enable(struct arena *arena, const char *library)
{
    if (os_privilege(arena) != UNPRIVILEGED)
        return text_format(arena,
                           "In %s, run `.\\clshim-enable on`, or from an ordinary prompt "
                           "`.\\clshim-enable --user on`.",
                           folder_of(arena, library));
    if (has_own_layer(user_layers_read(arena)))
        return "The layer was turned on for you after this prompt was opened, so start programs "
               "from a new one.";
    return text_format(arena,
                       "In %s, run `.\\clshim-enable --user on` for all of your programs, or "
                       "`.\\clshim-run PROGRAM` for one.",
                       folder_of(arena, library));
}

const char *os_loader_advice(struct arena *arena, const char *library_path, const char *program)
{
    const char *library = library_path ? library_path : LOADER_NAME;
    const char *executable = program ? os_real_path(arena, program) : NULL;
    const char *copying = advice_to_copy(arena, library, executable);
    /* The layer cannot help if there is no loader, or if it is already on and the loader ignored
     * it. */
    if (!loader_found_by(arena, executable, NULL) || layer_is_on_here(arena))
        return text_format(arena, "To give a program clshim, %s", copying);
    return text_format(arena, "%s Or, for one program, %s", advice_to_enable(arena, library),
                       copying);
}
