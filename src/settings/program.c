#include "settings/program.h"

#include "base/pattern.h"
#include "os/ancestors.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"
#include "settings/script.h"

#include <string.h>

void program_add_name(struct arena *arena, struct program *program, const char *path)
{
    const char *const names[] = {os_absolute_path(arena, path), os_real_path(arena, path)};
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++)
        if (!list_has(program->names, names[i]))
            *LIST_ADD(arena, program->names) = names[i];
}

/* Resolves a relative script path. The script may have changed directory by now, but PWD still
 * names the directory in which it started. */
static const char *locate_script(struct arena *arena, const char *script)
{
    const char *start = os_variable(arena, "PWD");
    if (!start || os_real_path(arena, script))
        return script;
    const char *there = path_join(arena, start, script);
    return os_real_path(arena, there) ? there : script;
}

/* Adds the first word of the command line as a name. It may be a link's name, a name that the
 * program chose, or under Wine the Windows program. */
static void add_given_name(struct arena *arena, struct program *program, const char *word)
{
    const char *name = text_file_name(word);
    if (nocase_ends_with(name, ".exe"))
        program->script = name;
    FOR_EACH (known, program->names)
        if (strcmp(text_file_name(*known), name) == 0)
            return;
    if (*name)
        *LIST_ADD(arena, program->names) = word;
}

static void add_names_from_command_line(struct arena *arena, struct program *program,
                                        const struct process_info *process)
{
    const char *executable = process->executable ? process->executable : "";
    /* On Windows only a script adds a name, and finding it means reading the process's memory. */
    if (os_is_windows && !is_interpreter(executable))
        return;
    string_list words = os_arguments(arena, process->id);
    if (!words.count)
        return;
    if (!os_is_windows)
        add_given_name(arena, program, words.items[0]);
    if (program->script || !process->executable)
        executable = words.items[0];
    string_list scripts = scripts_of(arena, executable, words, process->folder);
    FOR_EACH (script, scripts) {
        program->script = *script;
        program_add_name(arena, program,
                         process->id ? path_from(arena, process->folder, *script)
                                     : locate_script(arena, *script));
    }
}

struct program this_program(struct arena *arena)
{
    struct program program = {.executable = os_program_path(arena)};
    if (program.executable)
        *LIST_ADD(arena, program.names) = program.executable;
    /* All other names come from whoever started the process, so a setuid program cannot trust
     * them. */
    if (os_privilege(arena) == SETUID)
        return program;
    program.pyopencl_home = os_variable(arena, "PYOPENCL_HOME");
    if (os_started_path())
        program_add_name(arena, &program, os_started_path());
    add_names_from_command_line(arena, &program,
                                &(struct process_info){.executable = program.executable});
    return program;
}

ancestor_list ancestors_of_this_program(struct arena *arena)
{
    ancestor_list ancestors = {0};
    if (os_privilege(arena) == SETUID)
        return ancestors;
    process_info_list processes = os_ancestors(arena);
    FOR_EACH (process, processes) {
        struct program program = {.executable = process->executable};
        if (program.executable)
            *LIST_ADD(arena, program.names) = program.executable;
        add_names_from_command_line(arena, &program, process);
        *LIST_ADD(arena, ancestors) = (struct ancestor){process->id, program.names};
    }
    return ancestors;
}
