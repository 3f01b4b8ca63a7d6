#include "common/other_loaders.h"

#include "os/child.h"
#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/store.h"

#include <string.h>

#define LOADER_NAME "libOpenCL.so.1"

bool is_clshim_file(struct arena *arena, const char *path)
{
    enum { LARGER_THAN_OURS_KIB = 16 * 1024 };
    static const char mark[] = "clSelectDevicesCLSHIM";
    struct file_bytes file = os_read_file(arena, path, LARGER_THAN_OURS_KIB);
    for (size_t at = 0; at + sizeof mark <= file.size; at++)
        if (memcmp(file.bytes + at, mark, sizeof mark) == 0)
            return true;
    return false;
}

/* conda and mamba list their environments in one file. The loaders in those environments will be
 * run, so the file must belong to this user: sudo may have kept another user's HOME. */
static string_list conda_environments(struct arena *arena)
{
    enum { MAX_LIST_KIB = 256 };
    const char *home = os_variable(arena, "HOME"), *active = os_variable(arena, "CONDA_PREFIX");
    const char *list = home ? path_join(arena, home, ".conda/environments.txt") : NULL;
    string_list environments = {0};
    if (list && os_is_own_file(arena, list))
        environments = text_split(arena, os_read_file(arena, list, MAX_LIST_KIB).bytes, "\r\n");
    if (active)
        *LIST_ADD(arena, environments) = active;
    return environments;
}

string_list find_other_loaders(struct arena *arena)
{
    string_list paths = os_library_candidates(arena, LOADER_NAME);
    string_list environments = conda_environments(arena);
    FOR_EACH (environment, environments)
        if (**environment == '/')
            *LIST_ADD(arena, paths) = path_join(arena, *environment, "lib/" LOADER_NAME);

    string_list loaders = {0}, real_paths = {0};
    FOR_EACH (path, paths) {
        const char *real_path = os_real_path(arena, *path);
        if (!real_path || list_has(real_paths, real_path))
            continue;
        *LIST_ADD(arena, real_paths) = real_path;
        if (!os_library_is_foreign(arena, real_path) && !is_clshim_file(arena, real_path))
            *LIST_ADD(arena, loaders) = *path;
    }
    return loaders;
}

enum layer_support try_layer_under(struct arena *arena, const struct prober *prober,
                                   const char *loader)
{
    if (!prober->helper)
        return SUPPORT_UNKNOWN;
    struct probe probe =
        probe_start(arena, prober, TASK_FIND_LAYER, (string_list){&loader, .count = 1});
    while (!probe_advance(arena, prober, &probe))
        os_children_wait(&probe.child, 1);
    if (probe.outcome != PROBE_ANSWERED || !probe.reply.body.size)
        return SUPPORT_UNKNOWN;
    return (enum layer_support)probe.reply.body.bytes[0];
}

const char *describe_layer_support(struct arena *arena, const char *loader,
                                   enum layer_support support)
{
    const char *outcome = "did not open, crashed or took too long, so the layer could not be tried";
    if (support == SUPPORT_TAKES_LAYER)
        outcome = "takes the layer";
    else if (support == SUPPORT_IGNORES_LAYER)
        outcome = "ignores the layer";
    else if (support == SUPPORT_NO_PLATFORM)
        outcome = "has no platform, so the layer could not be tried";
    return text_format(arena, "%s %s.", text_printable(arena, loader), outcome);
}
