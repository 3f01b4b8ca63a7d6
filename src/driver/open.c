#include "driver/open.h"

#include "api/error_names.h"
#include "dispatch/tables.h"
#include "policy/known.h"

/* Whether the library is an OpenCL loader. Any call would start it, and it would open every driver,
 * itself or clshim. A driver that also acts as a loader (clvk) exports the ICD entry point. */
static bool is_loader(struct os_library *library)
{
    return os_library_has_loader_name(library) &&
           os_library_function(library, "clGetPlatformIDs") &&
           !os_library_function(library, "clIcdGetPlatformIDsKHR");
}

/* Ignores clshim's own functions, which a look-up finds if the library depends on the loader. */
static any_function exported(struct os_library *library, const char *name)
{
    any_function function = os_library_function(library, name);
    return os_is_own_function(function) ? NULL : function;
}

struct open_driver *driver_load(struct arena *arena, const char *library, enum open_mode mode,
                                struct facts *facts)
{
    struct open_driver *driver = arena_alloc(arena, 1, sizeof *driver);
    struct open_failure failure;
    driver->library = os_library_open(arena, library, mode, &failure);
    if (!driver->library && mode != OPEN_IF_LOADED)
        *facts = facts_of(failure.crashed ? DRIVER_CRASHED : DRIVER_CANNOT_OPEN, failure.message);
    if (!driver->library)
        return NULL;
    driver->get_extension =
        (icd_get_extension)exported(driver->library, "clGetExtensionFunctionAddress");
    bool loader = is_loader(driver->library);
    if (loader || !driver->get_extension) {
        os_library_close(driver->library);
        *facts = facts_of(DRIVER_NOT_A_DRIVER,
                          text_format(arena, "%s %s", library,
                                      loader ? "is an OpenCL loader, not a driver"
                                             : "does not export clGetExtensionFunctionAddress"));
        return NULL;
    }
    *facts = facts_of(DRIVER_UNASKED, "");
    facts->soname = text_copy(arena, os_library_soname(driver->library));
    return driver;
}

any_function driver_icd_function(const struct open_driver *driver, const char *name)
{
    any_function function = function_from(driver->get_extension(name));
    return function ? function : exported(driver->library, name);
}

void driver_add_platform(struct arena *arena, struct open_driver *driver, cl_platform_id handle,
                         const union cl_table *calls, struct facts *facts)
{
    struct query query = {arena, calls, .platform = handle};
    struct platform platform = {.name = query_name(&query, CL_PLATFORM_NAME)};
    platform.vendor = query_name(&query, CL_PLATFORM_VENDOR);
    platform.version = query_name(&query, CL_PLATFORM_VERSION);
    platform.suffix = query_name(&query, CL_PLATFORM_ICD_SUFFIX_KHR);
    *LIST_ADD(arena, facts->platforms) = platform;
    *LIST_ADD(arena, driver->platforms) = (struct open_platform){
        handle, calls, driver_has_trait(NULL, &platform, TRAIT_COSTLY_MEMORY)};
    facts->status = DRIVER_WORKS;
    facts->reason = "";
}

static void adopt_platform(struct arena *arena, struct open_driver *driver, cl_platform_id handle,
                           bool assume_icd, struct facts *facts)
{
    FOR_EACH (known, driver->platforms)
        if (known->handle == handle)
            return;
    const struct table_source source = {
        driver->library,
        (icd_get_function)driver_icd_function(driver, "clIcdGetFunctionAddressForPlatformKHR"),
        (icd_set_dispatch_data)driver_icd_function(driver, "clIcdSetPlatformDispatchDataKHR"),
    };
    const char **refusal = driver->platforms.count ? &(const char *){NULL} : &facts->reason;
    const union cl_table *calls = tables_adopt(arena, &source, handle, refusal);
    if (!calls)
        return;
    struct query query = {arena, calls, .platform = handle};
    /* With assume_icd the query is skipped, because some drivers crash on it. */
    const char *extensions = assume_icd ? "cl_khr_icd" : query_text(&query, CL_PLATFORM_EXTENSIONS);
    *refusal =
        "its platform does not list cl_khr_icd (OCL_ICD_ASSUME_ICD_EXTENSION=1 skips this check)";
    if (!word_list_has(extensions, "cl_khr_icd"))
        return;
    bool unloadable = word_list_has(extensions, "cl_khr_icd_unloadable") &&
                      query_number(&query, CL_PLATFORM_UNLOADABLE_KHR);
    driver->unloadable = unloadable && (driver->unloadable || !driver->platforms.count);
    driver_add_platform(arena, driver, handle, calls, facts);
}

/* Under cl_khr_icd 2.0, a driver's objects point to the table of the last loader that gave it one,
 * and every loader in the process calls through that table. Our table and its stubs must therefore
 * live as long as the driver. So this library is pinned, unless it is the driver's only user and
 * will close it. */
void driver_adopt_platforms(struct arena *arena, struct open_driver *driver, bool assume_icd,
                            struct facts *facts)
{
    bool takes_our_table = false, has_other_loader = false;
    FOR_EACH (handle, driver->offered) {
        if (*handle && native_table(*handle) && is_icd2(*handle)) {
            takes_our_table = true;
            has_other_loader |= effective_table(*handle) != NULL;
        }
    }
    FOR_EACH (handle, driver->offered)
        adopt_platform(arena, driver, *handle, assume_icd, facts);
    if (takes_our_table && (has_other_loader || !driver->unloadable))
        os_pin_library_holding(function_address((any_function)driver_load));
}

void driver_ask_platforms(struct arena *arena, struct open_driver *driver, struct facts *facts)
{
    facts->status = DRIVER_NOT_A_DRIVER;
    facts->reason = "has no clIcdGetPlatformIDsKHR";
    icd_get_platforms get_platforms =
        (icd_get_platforms)driver_icd_function(driver, "clIcdGetPlatformIDsKHR");
    if (!get_platforms)
        return;

    /* Any error means that there is no platform. Without a GPU, Intel's driver reports a lack of
     * memory. */
    cl_uint count = 0;
    cl_int status = get_platforms(0, NULL, &count);
    if (status != CL_SUCCESS)
        count = 0;
    if (count > MAX_PLATFORMS)
        count = MAX_PLATFORMS;
    cl_platform_id *handles = arena_alloc(arena, count, sizeof(cl_platform_id));
    if (count)
        status = get_platforms(count, handles, NULL);
    if (!count || status != CL_SUCCESS) {
        facts->status = DRIVER_NO_PLATFORM;
        facts->reason = text_format(arena, "offers no platform on this machine (it answers %s)",
                                    error_code_text(arena, status));
        return;
    }
    driver->offered.items = handles;
    driver->offered.count = count;
}
