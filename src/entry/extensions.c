/* Looks up extension functions: the loader's own, those in the dispatch table, and the drivers'. */
#include "api/info.h"
#include "base/pattern.h"
#include "base/version.h"
#include "dispatch/tables.h"
#include "entry/loader_calls.h"
#include "entry/exports.h"
#include "entry/current.h"

#include <string.h>

static cl_int CL_API_CALL get_loader_info(cl_uint name, size_t size, void *value, size_t *size_ret)
{
    static const char *const answers[] = {
        [CL_ICDL_OCL_VERSION] = "OpenCL 3.1",
        [CL_ICDL_VERSION] = CLSHIM_VERSION,
        [CL_ICDL_NAME] = "clshim",
        [CL_ICDL_VENDOR] = "The clshim project",
    };
    const char *answer = name < COUNT_OF(answers) ? answers[name] : NULL;
    return answer ? give_info(answer, strlen(answer) + 1, size, value, size_ret) : CL_INVALID_VALUE;
}

static void *loader_extension(const char *name)
{
    if (strcmp(name, "clGetICDLoaderInfoOCLICD") == 0)
        return function_address((any_function)get_loader_info);
    return own_extension(name);
}

static const union cl_table entry_points = {{
#define CL_FUNCTION(name, ...) name,
#include "api/functions.h"
}};

/* Returns the dispatch slot of an extension function, or SLOT_COUNT if it has none. For such a
 * function, programs get our entry point, so that one pointer works for every driver and layers see
 * the calls. */
static enum slot extension_slot(const char *name)
{
    enum slot slot = 0;
    if (!nocase_ends_with(name, "KHR") && !nocase_ends_with(name, "EXT") && !strstr(name, "GL"))
        return SLOT_COUNT;
    while (slot < SLOT_COUNT && strcmp(name, slot_names[slot]) != 0)
        slot++;
    return slot;
}

/* Asks the platforms whose ICD suffix ends the name, and then those with an empty suffix. A
 * driver's clIcd functions are not returned, since another loader would then take clshim for that
 * driver. */
static void *by_suffix(const char *name)
{
    const struct view *view = current_view();
    if (!view)
        return NULL;
    void *function = view_function_by_suffix(view, name, true);
    return function || nocase_starts_with(name, "clIcd")
               ? function
               : view_function_by_suffix(view, name, false);
}

void *CL_API_CALL loader_clGetExtensionFunctionAddress(const char *name)
{
    if (!name)
        return NULL;
    void *own = loader_extension(name);
    if (own)
        return own;
    enum slot slot = extension_slot(name);
    return slot < SLOT_COUNT ? function_address(entry_points.slots[slot]) : by_suffix(name);
}

static void *from_driver(cl_platform_id platform, const char *name)
{
    FUNCTION_TYPE(clGetExtensionFunctionAddressForPlatform)
    look_up = DRIVER_FUNCTION(platform, clGetExtensionFunctionAddressForPlatform);
    if (look_up)
        return look_up(platform, name);
    /* A driver from before OpenCL 1.2 has only the look-up that takes no platform. */
    const struct view *view = current_view();
    const struct visible_platform *visible = view ? view_find(view, platform) : NULL;
    return visible ? visible->slot->open->get_extension(name) : NULL;
}

void *CL_API_CALL loader_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                                  const char *name)
{
    if (!name)
        return NULL;
    void *own = loader_extension(name);
    if (own)
        return own;
    platform = platform_or_default(platform);
    enum slot slot = extension_slot(name);
    void *function = platform && (slot == SLOT_COUNT || !tables_find(platform, slot))
                         ? from_driver(platform, name)
                         : NULL;
    /* Other loaders never return NULL for a function in the table, and programs do not check. */
    return function || slot == SLOT_COUNT ? function : function_address(entry_points.slots[slot]);
}
