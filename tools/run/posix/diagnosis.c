#include "run/posix/diagnosis.h"

#include "common/app.h"
#include "os/files.h"
#include "os/library.h"
#include "os/posix/posix.h"
#include "settings/log_output.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char *const reasons[] = {
    [LOADER_CLSHIM] = "These programs had clshim loaded, and never called it: %s. Look for a "
                      "switch in the program's own settings, or for a running copy that took the "
                      "work over.",
    [LOADER_OTHER] = "These programs loaded another loader, and never called clshim: %s. If a "
                     "program opens a loader by its path, only clshim's layer can apply the rules.",
    [LOADER_NO_TRANSCRIPT] =
        "These programs had clshim loaded, but could not report here, since " TRANSCRIPT_VARIABLE
        " was changed before they started: %s.",
    [LOADER_PRELOAD_DROPPED] = "These programs ran without clshim, since LD_PRELOAD was changed "
                               "before they started: %s. Put clshim-run after whatever resets the "
                               "environment.",
    [LOADER_PRELOAD_FAILED] = "These programs ran without clshim, though LD_PRELOAD names it: %s. "
                              "A sandbox may hide the library, or it is for another architecture.",
    [LOADER_UNKNOWN] = "These programs could not be inspected, and may be privileged: %s.",
};

static bool is_static(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    bool found = pread(descriptor, &header, sizeof header, 0) == (ssize_t)sizeof header &&
                 memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    for (size_t i = 0; found && i < header.e_phnum; i++)
        found = pread(descriptor, &segment, sizeof segment,
                      (off_t)(header.e_phoff + i * sizeof segment)) == (ssize_t)sizeof segment &&
                segment.p_type != PT_INTERP;
    close(descriptor);
    return found;
}

static bool gains_privilege(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 &&
           ((file.st_mode & S_ISUID && file.st_uid != getuid()) ||
            (file.st_mode & S_ISGID && file.st_gid != getgid()) ||
            (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0));
}

/* Returns the reason that the program's own file shows, or NULL. Such a program may end before the
 * first sample. */
static const char *reason_in_file(struct arena *arena, const char *program)
{
    const char *path = find_command(arena, program);
    if (!path)
        return NULL;
    if (gains_privilege(path))
        return text_format(arena,
                           "%s is privileged, so it takes no loader and no log from the "
                           "environment.",
                           path);
    if (os_library_is_foreign(arena, path))
        return text_format(arena, "%s is for another architecture, and needs that build of clshim.",
                           path);
    return is_static(path)
               ? text_format(arena, "%s is linked statically, so nothing can be preloaded.", path)
               : NULL;
}

/* Returns the names of the programs in that state that logged nothing. Most commands have shells
 * and helpers that use no OpenCL. So if some process did reach clshim, only programs with another
 * loader are named. */
static string_list unreached_programs(struct arena *arena, const struct transcript *transcript,
                                      const struct monitor *monitor, enum loader_state state)
{
    string_list names = {0};
    FOR_EACH (process, monitor->processes) {
        if (process->state != state || transcript_find(transcript, process->id) ||
            (transcript->processes.count && !process->other_loader))
            continue;
        const char *name = process->other_loader
                               ? text_format(arena, "%s (%s)", process->name, process->other_loader)
                               : process->name;
        if (!list_has(names, name))
            *LIST_ADD(arena, names) = name;
    }
    return names;
}

static void add_reason(struct arena *arena, string_list *sentences,
                       const struct transcript *transcript, const struct monitor *monitor,
                       enum loader_state state)
{
    string_list names = unreached_programs(arena, transcript, monitor, state);
    if (names.count)
        *LIST_ADD(arena, *sentences) =
            text_format(arena, reasons[state], text_join(arena, names, ", "));
}

string_list diagnose_unreached(struct arena *arena, const char *program,
                               const struct transcript *transcript, const struct monitor *monitor)
{
    string_list sentences = {0};
    bool reached = transcript->processes.count;
    const char *in_file = reached ? NULL : reason_in_file(arena, program);
    if (in_file)
        *LIST_ADD(arena, sentences) = in_file;
    for (enum loader_state state = LOADER_OTHER; state <= LOADER_UNKNOWN; state++)
        add_reason(arena, &sentences, transcript, monitor, state);
    if (!reached && !sentences.count)
        add_reason(arena, &sentences, transcript, monitor, LOADER_CLSHIM);
    if (!reached && !sentences.count)
        *LIST_ADD(arena, sentences) = "The command ended too soon to be inspected. It made no "
                                      "OpenCL call, or made it through another loader.";
    return sentences;
}
