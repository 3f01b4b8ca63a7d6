#include "common/properties.h"

#include "api/query.h"
#include "driver/devices.h"

#include <inttypes.h>
#include <string.h>

enum format { TEXT, UINT, HEX, SIZE, SIZES, BYTES, BOOLEAN, CHOICE, FLAGS };

struct property {
    cl_uint id;
    enum format format;
    const char *name;
    const char *words; /* names for the values of a CHOICE, or the bits of FLAGS, from 0 */
};

#define FP_FLAGS                                                                                   \
    "denorm inf-nan round-to-nearest round-to-zero round-to-inf fma soft-float correctly-rounded-divide-sqrt"

static const struct property platform_properties[] = {
    {CL_PLATFORM_NAME, TEXT, "name", NULL},
    {CL_PLATFORM_VENDOR, TEXT, "vendor", NULL},
    {CL_PLATFORM_VERSION, TEXT, "version", NULL},
    {CL_PLATFORM_PROFILE, TEXT, "profile", NULL},
    {CL_PLATFORM_ICD_SUFFIX_KHR, TEXT, "ICD suffix", NULL},
    {CL_PLATFORM_EXTENSIONS, TEXT, "extensions", NULL},
};

static const struct property device_properties[] = {
    {CL_DEVICE_NAME, TEXT, "name", NULL},
    {CL_DEVICE_VENDOR, TEXT, "vendor", NULL},
    {CL_DEVICE_VENDOR_ID, HEX, "vendor id", NULL},
    {CL_DEVICE_VERSION, TEXT, "version", NULL},
    {CL_DRIVER_VERSION, TEXT, "driver version", NULL},
    {CL_DEVICE_TYPE, FLAGS, "type", "default CPU GPU accelerator custom"},
    {CL_DEVICE_PROFILE, TEXT, "profile", NULL},
    {CL_DEVICE_AVAILABLE, BOOLEAN, "available", NULL},
    {CL_DEVICE_COMPILER_AVAILABLE, BOOLEAN, "compiler available", NULL},
    {CL_DEVICE_ENDIAN_LITTLE, CHOICE, "endianness", "big little"},
    {CL_DEVICE_ADDRESS_BITS, UINT, "address bits", NULL},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, SIZE, "timer resolution (ns)", NULL},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, BOOLEAN, "error correction", NULL},
    {CL_DEVICE_EXECUTION_CAPABILITIES, FLAGS, "execution capabilities", "kernel native-kernel"},
    {CL_DEVICE_SINGLE_FP_CONFIG, FLAGS, "single FP config", FP_FLAGS},
    {CL_DEVICE_DOUBLE_FP_CONFIG, FLAGS, "double FP config", FP_FLAGS},
    {CL_DEVICE_QUEUE_PROPERTIES, FLAGS, "queue properties", "out-of-order profiling"},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, BOOLEAN, "unified memory", NULL},
    {CL_DEVICE_GLOBAL_MEM_SIZE, BYTES, "global memory size", NULL},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CHOICE, "global memory cache type",
     "none read-only read-write"},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, BYTES, "global memory cache size", NULL},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, UINT, "global memory cache line", NULL},
    {CL_DEVICE_LOCAL_MEM_SIZE, BYTES, "local memory size", NULL},
    {CL_DEVICE_LOCAL_MEM_TYPE, CHOICE, "local memory type", "none local global"},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, BYTES, "max allocation", NULL},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, BYTES, "max constant buffer size", NULL},
    {CL_DEVICE_MAX_CONSTANT_ARGS, UINT, "max constant arguments", NULL},
    {CL_DEVICE_MAX_PARAMETER_SIZE, SIZE, "max parameter size", NULL},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, UINT, "base address alignment (bits)", NULL},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, UINT, "data type alignment (bytes)", NULL},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, UINT, "max clock (MHz)", NULL},
    {CL_DEVICE_MAX_COMPUTE_UNITS, UINT, "compute units", NULL},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, SIZE, "max work-group size", NULL},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, UINT, "max work-item dimensions", NULL},
    {CL_DEVICE_MAX_WORK_ITEM_SIZES, SIZES, "max work-item sizes", NULL},
    {CL_DEVICE_IMAGE_SUPPORT, BOOLEAN, "image support", NULL},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, SIZE, "max 2D image width", NULL},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, SIZE, "max 2D image height", NULL},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, SIZE, "max 3D image width", NULL},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, SIZE, "max 3D image height", NULL},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, SIZE, "max 3D image depth", NULL},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, UINT, "max read image arguments", NULL},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, UINT, "max write image arguments", NULL},
    {CL_DEVICE_MAX_SAMPLERS, UINT, "max samplers", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, UINT, "preferred vector width char", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, UINT, "preferred vector width short", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, UINT, "preferred vector width int", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, UINT, "preferred vector width long", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, UINT, "preferred vector width half", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, UINT, "preferred vector width float", NULL},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, UINT, "preferred vector width double", NULL},
    {CL_DEVICE_EXTENSIONS, TEXT, "extensions", NULL},
};

static uint64_t query_integer(struct query *query, const struct property *property)
{
    cl_ulong wide;
    size_t size;
    if (property->format == BYTES || property->format == FLAGS)
        return query_value(query, property->id, &wide, sizeof wide) ? wide : 0;
    if (property->format == SIZE)
        return query_value(query, property->id, &size, sizeof size) ? size : 0;
    return query_number(query, property->id);
}

static const char *sizes_text(struct query *query, cl_uint id)
{
    size_t bytes;
    const size_t *sizes = query_bytes(query, id, &bytes);
    string_list parts = {0};
    for (size_t i = 0; i < bytes / sizeof *sizes; i++)
        *LIST_ADD(query->arena, parts) = text_format(query->arena, "%zu", sizes[i]);
    return text_join(query->arena, parts, " x ");
}

static const char *bytes_text(struct arena *arena, uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    for (size_t i = COUNT_OF(units); i > 0; i--)
        if (bytes >> (10 * i) >= 10)
            return text_format(arena, "%" PRIu64 " (%" PRIu64 " %s)", bytes, bytes >> (10 * i),
                               units[i - 1]);
    return text_format(arena, "%" PRIu64, bytes);
}

static const char *flags_text(struct arena *arena, uint64_t flags, string_list words)
{
    string_list set = {0};
    for (size_t bit = 0; bit < words.count; bit++)
        if (flags >> bit & 1)
            *LIST_ADD(arena, set) = words.items[bit];
    if (flags >> words.count)
        *LIST_ADD(arena, set) =
            text_format(arena, "0x%" PRIx64, flags >> words.count << words.count);
    return set.count ? text_join(arena, set, ", ") : "none";
}

static const char *format_property(struct query *query, const struct property *property)
{
    struct arena *arena = query->arena;
    if (property->format == TEXT)
        return text_trim(query_text(query, property->id));
    if (property->format == SIZES)
        return sizes_text(query, property->id);
    uint64_t value = query_integer(query, property);
    string_list words = text_split(arena, property->words, " ");
    switch (property->format) {
    case HEX:
        return text_format(arena, "0x%04" PRIx64, value);
    case BYTES:
        return bytes_text(arena, value);
    case BOOLEAN:
        return value ? "yes" : "no";
    case FLAGS:
        return flags_text(arena, value, words);
    default:
        return value < words.count ? words.items[value] : text_format(arena, "%" PRIu64, value);
    }
}

static struct detail describe(struct query *query, const struct property *property)
{
    const char *value = format_property(query, property);
    if (query->status != CL_SUCCESS)
        value = text_format(query->arena, "error(%d)", (int)query->status);
    return (struct detail){property->name, value};
}

void describe_driver(struct arena *arena, const struct open_driver *driver, detail_sink sink,
                     void *context)
{
    for (size_t index = 0; index < driver->platforms.count; index++) {
        const struct open_platform *platform = &driver->platforms.items[index];
        struct query query = {arena, platform->calls, .platform = platform->handle};
        for (size_t i = 0; i < COUNT_OF(platform_properties); i++)
            sink(arena, index, 0, describe(&query, &platform_properties[i]), context);
        struct device_handles handles;
        driver_get_handles(platform, &handles);
        for (size_t device = 0; device < handles.count; device++) {
            query.device = handles.items[device];
            for (size_t i = 0; i < COUNT_OF(device_properties); i++)
                sink(arena, index, device + 1, describe(&query, &device_properties[i]), context);
        }
    }
}
