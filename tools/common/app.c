#include "common/app.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"
#include "system/tool.h"

#include <string.h>

const char *find_command(struct arena *arena, const char *name)
{
    const char *path = text_file_name(name) == name ? os_variable(arena, "PATH") : NULL;
    string_list paths = text_split(arena, path, (char[]){os_list_separator, '\0'});
    FOR_EACH (folder, paths)
        *folder = path_join(arena, *folder, name);
    *LIST_ADD(arena, paths) = name;
    FOR_EACH (candidate, paths) {
        if (os_file_info(arena, *candidate).type == PATH_FILE)
            return *candidate;
        const char *with_suffix = text_format(arena, "%s.exe", *candidate);
        if (os_is_windows && os_file_info(arena, with_suffix).type == PATH_FILE)
            return with_suffix;
    }
    return NULL;
}

const char *interpreter_of(struct arena *arena, const char *path)
{
    enum { LARGEST_SCRIPT_KIB = 1024 };
    struct file_bytes file =
        path ? os_read_file(arena, path, LARGEST_SCRIPT_KIB) : (struct file_bytes){0};
    if (!file.bytes || strncmp(file.bytes, "#!", 2) != 0 || os_is_windows)
        return NULL;
    file.bytes[strcspn(file.bytes, "\r\n")] = '\0';
    string_list words = text_split(arena, file.bytes + 2, " \t");
    FOR_EACH (word, words)
        if (strcmp(text_file_name(*word), "env") != 0 && **word != '-' && !strchr(*word, '='))
            return *word;
    return NULL;
}

/* Returns the folder of this Python's PyOpenCL, or NULL. It must be looked for, because PyOpenCL
 * sets PYOPENCL_HOME only when it is imported. */
static const char *pyopencl_of(struct arena *arena, const char *python)
{
    string_list versions = os_list_folder(arena, path_beside(arena, python, "../lib"), "");
    FOR_EACH (version, versions) {
        const char *home = path_join(arena, *version, "site-packages/pyopencl");
        if (os_file_info(arena, home).type == PATH_FOLDER)
            return os_real_path(arena, home);
    }
    return NULL;
}

struct program program_named(struct arena *arena, const char *name)
{
    struct program program = {.pyopencl_home = os_variable(arena, "PYOPENCL_HOME")};
    const char *path = find_command(arena, name), *interpreter = interpreter_of(arena, path);
    if (!interpreter && nocase_ends_with(name, ".py"))
        interpreter = os_is_windows ? "python" : "python3";
    if (interpreter) {
        program_add_name(arena, &program, path ? path : name);
        name = interpreter;
        path = find_command(arena, name);
    }
    program_add_name(arena, &program, path ? path : name);
    program.executable = path ? os_real_path(arena, path) : name;
    if (path && !program.pyopencl_home && nocase_starts_with(text_file_name(path), "python"))
        program.pyopencl_home = pyopencl_of(arena, path);
    return program;
}

static struct settings configure_for(struct arena *arena, const char *name, enum env_action action)
{
    return configure_with(arena, name ? program_named(arena, name) : this_program(arena),
                          tool_library_path(arena), action);
}

struct settings settings_for(struct arena *arena, const char *name)
{
    return configure_for(arena, name, LEAVE_ENV);
}

struct settings apply_settings_of(struct arena *arena, const char *name)
{
    return configure_for(arena, name, SET_ENV);
}
