#include "system/linker.h"

#include "base/pattern.h"
#include "os/files.h"
#include "os/library.h"
#include "os/posix/posix.h"
#include "os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs the command, and returns its standard output, or NULL if there is none. */
static const char *output_of(struct arena *arena, string_list command)
{
    char **vector = as_vector(arena, command), bytes[4096];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool started = posix_spawnp(&child, vector[0], &actions, NULL, vector, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    struct buffer output = {0};
    for (ssize_t size; (size = read(ends[0], bytes, sizeof bytes)) > 0;)
        buffer_add(arena, &output, bytes, (size_t)size);
    close(ends[0]);
    if (started)
        waitpid(child, NULL, 0);
    return output.bytes;
}

/* Runs a command whose lines have ldd's format: "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)". */
static linked_list libraries_listed_by(struct arena *arena, string_list command)
{
    linked_list libraries = {0};
    string_list lines = text_split(arena, output_of(arena, command), "\n");
    FOR_EACH (line, lines) {
        const char *arrow = strstr(*line, " => "), *address = strstr(*line, " (0x");
        const char *start = arrow ? arrow + strlen(" => ") : *line;
        if (address && address > start)
            *LIST_ADD(arena, libraries) = (struct linked_library){
                text_format(arena, "%.*s", (int)((arrow ? arrow : address) - *line), *line),
                text_format(arena, "%.*s", (int)(address - start), start)};
    }
    return libraries;
}

static const char *listed_loader(struct arena *arena, const char *executable, const char *preload)
{
    const char *given = os_variable(arena, "LD_PRELOAD");
    const char *words[] = {"env",
                           text_format(arena, "LD_PRELOAD=%s %s", given ? given : "", preload),
                           "ldd", executable};
    linked_list libraries =
        libraries_listed_by(arena, (string_list){words, .count = COUNT_OF(words)});
    FOR_EACH (library, libraries)
        if (nocase_starts_with(text_file_name(library->path), "libOpenCL"))
            return library->path;
    return NULL;
}

/* Returns the executable's loader. If the executable links none, a preload shows what its dlopen
 * would find, since the linker searches for both in the same way. */
static const char *loader_of(struct arena *arena, const char *executable)
{
    const char *linked = listed_loader(arena, executable, "");
    return linked ? linked : listed_loader(arena, executable, "libOpenCL.so.1");
}

const char *os_loader_brought_by(struct arena *arena, const char *executable)
{
    /* This tool cannot find the usual loader of another architecture, so it has nothing to compare
     * such a program's with. */
    const char *loader =
        os_library_is_foreign(arena, executable) ? NULL : loader_of(arena, executable);
    string_list usual = text_split(arena, os_variable(arena, "LD_PRELOAD"), ": ");
    *LIST_ADD(arena, usual) = "libOpenCL.so.1";
    FOR_EACH (name, usual) {
        const char *path = loader ? library_locate(arena, *name) : NULL;
        if (path && os_file_info(arena, path).identity == os_file_info(arena, loader).identity)
            return NULL;
    }
    return loader;
}

linked_list os_linked_libraries(struct arena *arena, const char *file)
{
    const char *words[] = {"ldd", file};
    return libraries_listed_by(arena, (string_list){words, .count = COUNT_OF(words)});
}

/* This runs the dynamic linker directly. ldd is a script, so LD_PRELOAD would load the driver into
 * its shell. */
linked_list os_linked_libraries_with(struct arena *arena, const char *executable,
                                     const char *driver)
{
    const char *linker = os_library_holding(arena, (const void *)getauxval(AT_BASE));
    const char *words[] = {linker, "--list", "--preload", driver, executable};
    return linker ? libraries_listed_by(arena, (string_list){words, .count = COUNT_OF(words)})
                  : (linked_list){0};
}

bool os_link_libraries(struct arena *arena, linked_list libraries, const char *folder)
{
    FOR_EACH (library, libraries)
        if (symlink(os_absolute_path(arena, library->path),
                    path_join(arena, folder, library->name)) != 0)
            return false;
    return true;
}
