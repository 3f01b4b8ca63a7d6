/* The doctor's file checks and shell commands on Linux. distribution.c and gpu_access.c define the
 * rest of the header. */
#include "system/doctor_support.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/store.h"
#include "system/tool.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const loader_names[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
const char cache_variable[] = "XDG_CACHE_HOME";

const char *shell_word(struct arena *arena, const char *text)
{
    if (*text &&
        !text[strspn(text,
                     "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,:/=")])
        return text;
    struct buffer word = {0};
    buffer_add(arena, &word, "'", 1);
    for (; *text; text++)
        if (*text == '\'')
            buffer_format(arena, &word, "'\\''");
        else
            buffer_add(arena, &word, text, 1);
    buffer_add(arena, &word, "'", 1);
    return word.bytes;
}

void os_change_variable(struct arena *arena, struct variable_change change)
{
    if (change.value)
        tool_set_variable(arena, change.name, change.value);
    else
        unsetenv(change.name);
}

const char *commands_to_change(struct arena *arena, variable_change_list changes)
{
    string_list commands = {0};
    FOR_EACH (change, changes)
        *LIST_ADD(arena, commands) =
            change->value
                ? text_format(arena, "export %s=%s", change->name, shell_word(arena, change->value))
                : text_format(arena, "unset %s", shell_word(arena, change->name));
    return text_format(arena, "`%s`", text_join(arena, commands, "; "));
}

const char *command_to_unregister(struct arena *arena, const struct registration *registration)
{
    bool writable = access(path_beside(arena, registration->source, "."), W_OK) == 0;
    return text_format(arena, "%srm -- %s", writable ? "" : "sudo ",
                       shell_word(arena, registration->source));
}

bool os_access_is_denied(const char *path)
{
    return access(path, R_OK) != 0 && errno == EACCES;
}

bool os_can_make_own_folder(struct arena *arena, const char *path)
{
    if (access(path, F_OK) == 0)
        return os_is_own_file(arena, path) && access(path, W_OK | X_OK) == 0;
    char *parent = text_copy(arena, path);
    struct stat status;
    do
        parent = dirname(parent);
    while (stat(parent, &status) != 0 && parent[1]);
    return access(parent, W_OK | X_OK) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || status.st_uid == 0);
}

const char *os_make_scratch_folder(struct arena *arena)
{
    const char *parent = os_variable(arena, "TMPDIR");
    return mkdtemp(text_format(arena, "%s/clshim-XXXXXX", parent ? parent : "/tmp"));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void os_remove_scratch_folder(const char *path)
{
    enum { MAX_OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

string_list os_loader_copies(struct arena *arena, const char *name, const char *executable)
{
    (void)executable;
    /* A preloaded library satisfies requests for its SONAME, which is the name that programs link
     * to. */
    string_list copies = {0}, preloaded = text_split(arena, os_variable(arena, "LD_PRELOAD"), ": ");
    FOR_EACH (library, preloaded)
        if (name == loader_names[0] && strchr(*library, '/') &&
            nocase_starts_with(text_file_name(*library), "libOpenCL"))
            *LIST_ADD(arena, copies) = *library;
    /* conda's programs find its loader by RPATH, ahead of the library path. */
    const char *conda = os_variable(arena, "CONDA_PREFIX");
    if (conda && name == loader_names[0])
        *LIST_ADD(arena, copies) = path_join(arena, path_join(arena, conda, "lib"), name);
    string_list searched = os_library_candidates(arena, name);
    FOR_EACH (library, searched)
        *LIST_ADD(arena, copies) = *library;
    return copies;
}

const char *os_loader_advice(struct arena *arena, const char *library_path, const char *program)
{
    if (!library_path)
        return "Reinstall clshim: its library is not where clshim-list expects it.";
    const char *run = shell_word(arena, path_beside(arena, os_program_path(arena), "clshim-run"));
    if (program)
        return text_format(arena, "Start it as `%s %s`.", run, shell_word(arena, program));
    const char *folder = os_real_path(arena, path_beside(arena, library_path, "."));
    return text_format(
        arena,
        "Start the program as `%s PROGRAM`, or run `export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}`.",
        run, shell_word(arena, folder));
}
