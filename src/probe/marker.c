/* A marker is named PROCESS-TIME.marker, with the time in seconds. It therefore takes one call to
 * create, and does not depend on a file server's clock. */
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

static bool is_abandoned(struct arena *arena, const char *name)
{
    /* After this long, the id of a dead process may have been reused. */
    enum { OLDEST_SECONDS = 60 };
    uint32_t process, made_at;
    if (!text_read_number(&name, 10, UINT32_MAX, &process) || *name++ != '-' ||
        !text_read_number(&name, 10, UINT32_MAX, &made_at))
        return false;
    /* In a container that was restarted, the dead process may have had the same id as this one. */
    return process == os_process_id() || !os_process_is_alive(arena, process) ||
           (uint32_t)time(NULL) - made_at > OLDEST_SECONDS;
}

string_list markers_abandoned(struct arena *arena, const char *folder)
{
    string_list markers = os_list_folder(arena, folder, SUFFIX), abandoned = {0};
    /* Check that the file still exists: its program may have finished normally since the
     * listing. */
    FOR_EACH (path, markers)
        if (is_abandoned(arena, text_file_name(*path)) &&
            os_file_info(arena, *path).type == PATH_FILE)
            *LIST_ADD(arena, abandoned) = *path;
    return abandoned;
}
