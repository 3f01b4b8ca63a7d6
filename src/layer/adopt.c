#include "layer/adopt.h"

#include "discovery/discover.h"
#include "os/files.h"
#include "startup/startup.h"

#include <string.h>

/* Returns the library that implements the platform, or "". The table's address is tried first,
 * because a function in the table may have been bound to the loader's function of the same name. */
static const char *library_of(struct arena *arena, cl_platform_id platform)
{
    const char *path = os_library_holding(arena, native_table(platform));
    if (!path)
        path = os_library_holding(
            arena, function_address(effective_table(platform)->slots[SLOT_clGetPlatformInfo]));
    const char *real_path = path ? os_real_path(arena, path) : NULL;
    if (real_path)
        return real_path;
    return path ? path : "";
}

struct unclaimed {
    const union cl_table *beneath;
    cl_platform_id handles[MAX_PLATFORMS]; /* each becomes NULL once it is assigned to a driver */
    string_list libraries;                 /* the library of each handle */
};

static void claim(struct arena *arena, struct unclaimed *unclaimed, cl_platform_id handle,
                  struct driver_slot *slot)
{
    bool found = false;
    for (size_t i = 0; handle && i < unclaimed->libraries.count; i++)
        if (unclaimed->handles[i] == handle) {
            unclaimed->handles[i] = NULL;
            found = true;
        }
    if (found)
        driver_add_platform(arena, slot->open, handle, unclaimed->beneath, &slot->own_facts);
}

/* Assigns platforms to one driver. The driver is asked first, because its platforms may be
 * implemented in another library, and because ocl-icd sorts them while the index: selector uses the
 * driver's order. The remaining platforms are matched by their library. */
static void adopt(struct arena *arena, struct unclaimed *unclaimed, struct driver_slot *slot)
{
    const struct driver *driver = slot->driver;
    cl_platform_id *handles = arena_alloc(arena, MAX_PLATFORMS, sizeof(cl_platform_id));
    slot->own_facts = facts_of(DRIVER_UNASKED, "");
    slot->open = driver->located
                     ? driver_load(arena, driver->located, OPEN_IF_LOADED, &slot->own_facts)
                     : NULL;
    if (slot->open) {
        os_library_close(slot->open->library); /* the loader beneath keeps the library open */
        icd_get_platforms get_platforms =
            (icd_get_platforms)driver_icd_function(slot->open, "clIcdGetPlatformIDsKHR");
        if (get_platforms)
            get_platforms(MAX_PLATFORMS, handles, NULL);
    } else {
        slot->open = arena_alloc(arena, 1, sizeof *slot->open);
    }
    for (size_t i = 0; i < MAX_PLATFORMS; i++)
        claim(arena, unclaimed, handles[i], slot);
    for (size_t i = 0; i < unclaimed->libraries.count; i++) {
        const char *library = unclaimed->libraries.items[i];
        if (strcmp(driver->real_path, library) == 0 ||
            (driver->file_stamp && driver->file_stamp == os_file_info(arena, library).stamp))
            claim(arena, unclaimed, unclaimed->handles[i], slot);
    }
    if (slot->state != LEFT_OUT && !slot->open->platforms.count) {
        slot->state = LEFT_OUT;
        slot->driver->facts =
            facts_of(DRIVER_NO_PLATFORM, "the program's loader has no platform from this driver");
    }
}

/* Discovery opens nothing here. It supplies the names and priorities that the rules refer to. */
void adopt_drivers(struct arena *arena, struct startup *startup, const union cl_table *beneath)
{
    struct unclaimed *unclaimed = arena_alloc(arena, 1, sizeof *unclaimed);
    unclaimed->beneath = beneath;
    beneath->clGetPlatformIDs(MAX_PLATFORMS, unclaimed->handles, NULL);
    for (size_t i = 0; i < MAX_PLATFORMS && unclaimed->handles[i]; i++)
        *LIST_ADD(arena, unclaimed->libraries) = library_of(arena, unclaimed->handles[i]);
    startup_add_drivers(arena, startup, discover(arena, &startup->settings, unclaimed->libraries));
    FOR_EACH (slot, startup->slots)
        adopt(arena, unclaimed, slot);
}
