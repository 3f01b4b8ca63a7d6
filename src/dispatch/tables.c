#include "dispatch/tables.h"

#include "base/pattern.h"
#include "api/query.h"
#include "dispatch/stubs.h"
#include "os/memory.h"
#include "policy/inventory.h"

#include <stdatomic.h>

static struct table_copy {
    const union cl_table *native; /* the driver's table; NULL under cl_khr_icd 2.0 */
    union cl_table calls;
} copies[MAX_PLATFORMS];
static atomic_size_t copy_count;

/* Returns how many slots a platform of this OpenCL version must have. A driver's table is only as
 * long as it was in the headers that the driver was built with. */
static size_t slots_in_version(const char *version)
{
    static const struct {
        uint32_t major, minor;
        enum slot first_new_slot;
    } releases[] = {
        {1, 1, SLOT_clSetEventCallback},
        {1, 2, SLOT_clCreateSubDevices},
        {2, 0, SLOT_clCreateCommandQueueWithProperties},
        {2, 1, SLOT_clCloneKernel},
        {2, 2, SLOT_clSetProgramReleaseCallback},
        {3, 0, SLOT_clCreateBufferWithProperties},
        {3, 1, SLOT_clGetKernelSuggestedLocalWorkSize},
    };
    const char *cursor = nocase_starts_with(version, "OpenCL ") ? version + sizeof "OpenCL" : "";
    uint32_t major, minor;
    if (!text_read_number(&cursor, 10, 99, &major) || *cursor++ != '.' ||
        !text_read_number(&cursor, 10, 99, &minor))
        return SLOT_clCreateCommandQueueWithProperties;
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (major * 100 + minor < releases[i].major * 100 + releases[i].minor)
            return releases[i].first_new_slot;
    return SLOT_COUNT;
}

/* Returns the driver's function for a slot, or NULL. If a driver exports OpenCL's names, the
 * dynamic linker binds its table to the first library that defines them, which is the loader.
 * Calling such a slot would recurse forever, so the driver's own export is used instead. */
static any_function resolve_driver_function(const struct table_source *source, any_function found,
                                            size_t slot)
{
    if (found && (os_is_own_function(found) || found == os_global_function(slot_names[slot])))
        found = os_library_function(source->library, slot_names[slot]);
    return os_is_own_function(found) ? NULL : found;
}

static struct table_copy *copy_of(const union cl_table *native)
{
    size_t count = atomic_load_explicit(&copy_count, memory_order_acquire);
    for (size_t i = 0; i < count; i++)
        if (copies[i].native == native)
            return &copies[i];
    return NULL;
}

static struct table_copy *publish(const union cl_table *native, const union cl_table *calls)
{
    struct table_copy *copy = &copies[copy_count];
    *copy = (struct table_copy){native, *calls};
    copy_count++;
    return copy;
}

static const union cl_table *adopt_icd1(struct arena *arena, const struct table_source *source,
                                        cl_platform_id platform)
{
    const union cl_table *native = native_table(platform);
    /* Platforms that share a table can report different versions. They share one copy, in which the
     * highest version decides how many slots are trusted. */
    struct table_copy *shared = copy_of(native);
    union cl_table fresh = {.slots = {NULL}};
    union cl_table *calls = shared ? &shared->calls : &fresh;
    calls->slots[SLOT_clGetPlatformInfo] = resolve_driver_function(
        source, native->slots[SLOT_clGetPlatformInfo], SLOT_clGetPlatformInfo);

    /* Many drivers have more functions than their version requires. But the table may also end
     * there, so each later slot is checked before it is used. */
    struct query query = {arena, calls, .platform = platform};
    size_t claimed = slots_in_version(query_text(&query, CL_PLATFORM_VERSION));
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        const any_function *word = &native->slots[slot];
        if (!calls->slots[slot])
            calls->slots[slot] = resolve_driver_function(
                source, slot < claimed ? *word : os_function_at(word), slot);
    }
    return &(shared ? shared : publish(native, &fresh))->calls;
}

static const union cl_table *adopt_icd2(const struct table_source *source, cl_platform_id platform)
{
    union cl_table calls;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        any_function found = resolve_driver_function(
            source, function_from(source->get_function(platform, slot_names[slot])), slot);
        calls.slots[slot] = found ? found : stubs.slots[slot];
    }
    struct table_copy *copy = publish(NULL, &calls);
    return source->set_dispatch_data(platform, &copy->calls) == CL_SUCCESS ? &copy->calls : NULL;
}

const union cl_table *tables_adopt(struct arena *arena, const struct table_source *source,
                                   cl_platform_id platform, const char **error)
{
    *error = "a platform has no dispatch table";
    if (!platform || !native_table(platform))
        return NULL;
    *error = "the process already has as many platforms as clshim can hold";
    if (copy_count == MAX_PLATFORMS)
        return NULL;
    const any_function *slots = native_table(platform)->slots;
    int tags = ((uintptr_t)slots[SLOT_clGetPlatformIDs] == ICD2_TAG) +
               ((uintptr_t)slots[SLOT_clUnloadCompiler] == ICD2_TAG);
    if (tags == 0 && !is_icd2(platform))
        return adopt_icd1(arena, source, platform);
    *error = "a platform implements only part of cl_khr_icd 2.0";
    return tags == 2 && source->get_function && source->set_dispatch_data
               ? adopt_icd2(source, platform)
               : NULL;
}

void tables_clear(void)
{
    copy_count = 0;
}

any_function tables_find(const void *object, enum slot slot)
{
    const union cl_table *table = native_table(object) ? effective_table(object) : NULL;
    if (!table)
        return NULL;
    const struct table_copy *copy = is_icd2(object) ? NULL : copy_of(table);
    if (copy)
        return copy->calls.slots[slot];
    /* There is no copy. The table is a loader's, which has stubs, or the driver has a separate
     * table for this kind of object. */
    return os_is_own_function(table->slots[slot]) ? NULL : table->slots[slot];
}

bool tables_all_have(enum slot slot)
{
    for (const struct table_copy *copy = copies; copy < copies + copy_count; copy++)
        if (!copy->calls.slots[slot] ||
            (copy->native && copy->native->slots[slot] != copy->calls.slots[slot]))
            return false;
    return copy_count > 0;
}

bool tables_any_icd2(void)
{
    return copy_of(NULL) != NULL;
}
