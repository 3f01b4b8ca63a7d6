/* A marker's name is PROCESS-TIME.marker, with the time in seconds. So it takes one call to make,
 * and a file server's clock does not come into it. */
#include "probe/marker.h"

#include "os/files.h"
#include "os/process.h"
#include "os/store.h"

#include <time.h>

#define SUFFIX ".marker"

const char *marker_create(struct arena *arena, const char *folder)
{
    const char *name =
        text_format(arena, "%lu-%u" SUFFIX, os_process_id(), (unsigned)(uint32_t)time(NULL));
    const char *path = path_join(arena, folder, name);
    return os_create_file(arena, path, "", 0) ? path : NULL;
}

static bool is_abandoned(const char *name)
{
    /* After this long, another process may have been given the dead one's id. */
    enum { OLDEST_SECONDS = 60 };
    uint32_t process, made_at;
    if (!text_read_number(&name, 10, UINT32_MAX, &process) || *name++ != '-' ||
        !text_read_number(&name, 10, UINT32_MAX, &made_at))
        return false;
    /* In a container that restarts, the dead process had our own id. */
    return process == os_process_id() || !os_process_exists(process) ||
           (uint32_t)time(NULL) - made_at > OLDEST_SECONDS;
}

string_list markers_abandoned(struct arena *arena, const char *folder)
{
    string_list markers = os_list_folder(arena, folder, SUFFIX), abandoned = {0};
    /* The second look is for a program that has finished, and ended, since the first. */
    FOR_EACH (path, markers)
        if (is_abandoned(text_file_name(*path)) && os_file_info(arena, *path).type == PATH_FILE)
            *LIST_ADD(arena, abandoned) = *path;
    return abandoned;
}
