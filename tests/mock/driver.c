/* An OpenCL driver that does what its script says, and records every other call. */
#include "api/arguments.h"
#include "api/info.h"
#include "mock.h"
#include "os/export.h"
#include "script.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

static struct mock_state state = {.last.slot = -1};
static union cl_table table, tags;

static void record(int slot, const uint64_t *arguments, size_t size)
{
    state.last = (struct mock_call){.slot = slot, .count = size / sizeof *arguments};
    memcpy(state.last.arguments, arguments, size);
}

// clang-format off
#define AS_BITS(type, number) widened(&a##number, sizeof(type))
#define RESULT_CODE(slot) return MOCK_CODE(slot)
#define RESULT_ERRCODE(slot) return (void *)&state
#define RESULT_NIL(slot) return &state
#define RESULT_SILENT(slot) return
#define RECORDER(name, failure, result, ...)                                                       \
    static result CL_API_CALL record_##name(PARAMETERS(__VA_ARGS__))                               \
    {                                                                                              \
        const uint64_t arguments[] = {FOR_EACH_TYPE(AS_BITS, __VA_ARGS__)};                        \
        record(SLOT_##name, arguments, sizeof arguments);                                          \
        RESULT_##failure(SLOT_##name);                                                             \
    }
#define RECORDER_OBJECT RECORDER
#define RECORDER_PLATFORM RECORDER
#define RECORDER_LOADER RECORDER
#define RECORDER_NOTHING(name, ...) static cl_int CL_API_CALL record_##name(void) { abort(); }
#define CL_FUNCTION(name, export, route, ...) RECORDER_##route(name, __VA_ARGS__)
#include "api/functions.h"
// clang-format on

static cl_int give_answer(const void *handle, cl_uint query, size_t room, void *value,
                          size_t *size_ret)
{
    const struct item *item = handle;
    for (const struct answer *answer = item->answers; answer < item->answers + item->answer_count;
         answer++)
        if (answer->query == query)
            return give_info(answer->bytes, answer->size, room, value, size_ret);
    return CL_INVALID_VALUE;
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info query,
                                            size_t room, void *value, size_t *size_ret)
{
    if (state.only_record)
        return record_clGetPlatformInfo(platform, query, room, value, size_ret);
    if (query == CL_PLATFORM_EXTENSIONS && script.fatal_extensions)
        abort();
    return give_answer(platform, query, room, value, size_ret);
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info query, size_t room,
                                          void *value, size_t *size_ret)
{
    if (state.only_record)
        return record_clGetDeviceInfo(device, query, room, value, size_ret);
    if (query == CL_DEVICE_MAX_SAMPLERS)
        script_reach("samplers");
    return give_answer(device, query, room, value, size_ret);
}

static bool is_of_type(const struct item *device, cl_device_type type)
{
    cl_device_type own = 0;
    give_answer(device, CL_DEVICE_TYPE, sizeof own, &own, NULL);
    /* Like rusticl, it has no default device. */
    return type == CL_DEVICE_TYPE_ALL ? !device->custom
                                      : (own & type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT) != 0;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, const void *adapter,
                           cl_uint room, cl_device_id *devices, cl_uint *count_ret)
{
    cl_uint count = 0;
    for (struct item *item = script.items; item < script.items + script.item_count; item++) {
        if (item->platform != (struct item *)platform || !is_of_type(item, type) ||
            (item->present_with && access(item->present_with, F_OK) != 0) ||
            (adapter && memcmp(adapter, item->adapter, sizeof item->adapter) != 0))
            continue;
        if (devices && count < room)
            devices[count] = (cl_device_id)item;
        count++;
    }
    /* Like most drivers, it leaves the count unwritten when there is none. */
    if (count && count_ret)
        *count_ret = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count)
{
    if (state.only_record)
        return record_clGetDeviceIDs(platform, type, room, devices, count);
    static atomic_bool starting;
    if (script.fragile && starting)
        abort();
    if (!atomic_exchange(&((struct item *)platform)->listed, true)) {
        starting = true;
        script_reach("devices");
        starting = false;
    }
    if (script.devices_errors_left > 0 && script.devices_errors_left-- > 0)
        return script.devices_error;
    return list_devices(platform, type, NULL, room, devices, count);
}

/* The Direct3D device of the tests is a pointer to its adapter's LUID. */
static cl_int CL_API_CALL get_d3d11_devices(cl_platform_id platform, cl_uint source,
                                            void *d3d_device, cl_uint set, cl_uint room,
                                            cl_device_id *devices, cl_uint *count)
{
    if (state.only_record)
        return record_clGetDeviceIDsFromD3D11KHR(platform, source, d3d_device, set, room, devices,
                                                 count);
    return list_devices(platform, CL_DEVICE_TYPE_ALL, d3d_device, room, devices, count);
}

static cl_int CL_API_CALL get_d3d10_devices(cl_platform_id platform, cl_uint source,
                                            void *d3d_device, cl_uint set, cl_uint room,
                                            cl_device_id *devices, cl_uint *count)
{
    if (state.only_record)
        return record_clGetDeviceIDsFromD3D10KHR(platform, source, d3d_device, set, room, devices,
                                                 count);
    if (source != 0x4010 || set != 0x4012)
        return CL_INVALID_VALUE;
    return list_devices(platform, CL_DEVICE_TYPE_ALL, d3d_device, room, devices, count);
}

static cl_int CL_API_CALL get_d3d9_devices(cl_platform_id platform, cl_uint adapter_count,
                                           cl_uint *types, void *adapters, cl_uint set,
                                           cl_uint room, cl_device_id *devices, cl_uint *count)
{
    if (state.only_record)
        return record_clGetDeviceIDsFromDX9MediaAdapterKHR(platform, adapter_count, types, adapters,
                                                           set, room, devices, count);
    if (adapter_count != 1 || *types != 0x2020 || set != 0x2023)
        return CL_INVALID_VALUE;
    return list_devices(platform, CL_DEVICE_TYPE_ALL, *(void **)adapters, room, devices, count);
}

static void *property(const cl_context_properties *properties, cl_context_properties name)
{
    for (; properties && *properties; properties += 2)
        if (*properties == name)
            return (void *)properties[1];
    return NULL;
}

/* The LUID that a context is to share with, by OpenGL or by Direct3D 9, 10 or 11; or NULL. */
static const void *shared_adapter(const cl_context_properties *properties)
{
    static const cl_context_properties names[] = {0x2008, 0x2025, 0x4014, 0x401D};
    for (size_t i = 0; script.has_adapters && i < sizeof names / sizeof *names; i++)
        if (property(properties, names[i]))
            return property(properties, names[i]);
    return NULL;
}

/* As the specification has it, the answer is empty if there is no such device. */
static cl_int CL_API_CALL get_gl_devices(const cl_context_properties *properties,
                                         cl_gl_context_info query, size_t room, void *value,
                                         size_t *size_ret)
{
    if (state.only_record)
        return record_clGetGLContextInfoKHR(properties, query, room, value, size_ret);
    cl_device_id device = NULL;
    list_devices(property(properties, CL_CONTEXT_PLATFORM), CL_DEVICE_TYPE_ALL,
                 shared_adapter(properties), 1, &device, NULL);
    return give_info((const void *)&device, device ? sizeof(cl_device_id) : 0, room, value,
                     size_ret);
}

/* One at a time is all that the tests need. */
static struct {
    const union cl_table *table;
    void *dispatch_data;
    cl_uint count;
    cl_device_id devices[MOST_ITEMS];
    size_t property_count;
    cl_context_properties properties[MOST_ANSWERS];
} context;

/* The context is of the same kind as its owner, a device or a platform. */
static cl_context finish_context(cl_int status, const void *owner,
                                 const cl_context_properties *properties, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = status;
    if (status != CL_SUCCESS)
        return NULL;
    context.table = ((const struct item *)owner)->table;
    context.dispatch_data = ((const struct item *)owner)->dispatch_data;
    size_t count = 0;
    while (properties && properties[count])
        count += 2;
    context.property_count = properties ? count + 1 : 0;
    if (properties)
        memcpy(context.properties, properties, context.property_count * sizeof *properties);
    return (cl_context)&context;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback notify,
                                             void *user_data, cl_int *errcode_ret)
{
    if (state.only_record)
        return record_clCreateContext(properties, count, devices, notify, user_data, errcode_ret);
    /* Intel's real driver refuses another platform's device in the same way. */
    const struct item *device = (const struct item *)devices[0];
    const void *named = property(properties, CL_CONTEXT_PLATFORM);
    const void *adapter = shared_adapter(properties);
    if (adapter && named && named != device->platform)
        return finish_context(CL_INVALID_DEVICE, NULL, NULL, errcode_ret);
    if (adapter && memcmp(adapter, device->adapter, sizeof device->adapter) != 0)
        return finish_context(CL_INVALID_OPERATION, NULL, NULL, errcode_ret);
    context.count = count;
    memcpy(context.devices, devices, count * sizeof(cl_device_id));
    return finish_context(CL_SUCCESS, devices[0], properties, errcode_ret);
}

static cl_context CL_API_CALL create_context_from_type(const cl_context_properties *properties,
                                                       cl_device_type type, context_callback notify,
                                                       void *user_data, cl_int *errcode_ret)
{
    if (state.only_record)
        return record_clCreateContextFromType(properties, type, notify, user_data, errcode_ret);
    cl_platform_id platform = (cl_platform_id)&script.items[0];
    bool offline = false;
    for (const cl_context_properties *pair = properties; pair && *pair; pair += 2) {
        if (*pair == CL_CONTEXT_PLATFORM)
            platform = (cl_platform_id)pair[1];
        offline |= *pair == MOCK_OFFLINE_DEVICES;
    }
    context.count = 0;
    cl_int status = list_devices(platform, type, shared_adapter(properties), MOST_ITEMS,
                                 context.devices, &context.count);
    return finish_context(offline ? CL_SUCCESS : status, platform, properties, errcode_ret);
}

static cl_int CL_API_CALL get_context_info(cl_context handle, cl_context_info query, size_t room,
                                           void *value, size_t *size_ret)
{
    if (state.only_record)
        return record_clGetContextInfo(handle, query, room, value, size_ret);
    if (query == CL_CONTEXT_PROPERTIES)
        return give_info(context.properties, context.property_count * sizeof *context.properties,
                         room, value, size_ret);
    return give_info(context.devices, context.count * sizeof(cl_device_id), room, value, size_ret);
}

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count_ret)
{
    if (!platforms)
        script_reach("platforms");
    if (script.own_entry_point && loader_function("clGetPlatformIDs"))
        abort();
    cl_uint count = 0;
    for (struct item *item = script.items; item < script.items + script.item_count; item++)
        if (!item->platform && count++ < room && platforms)
            platforms[count - 1] = (cl_platform_id)item;
    if (count_ret)
        *count_ret = count;
    return script.platforms_error;
}

static void *CL_API_CALL get_function(cl_platform_id platform, const char *name)
{
    (void)platform;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (strcmp(name, slot_names[slot]) == 0)
            return function_address(table.slots[slot]);
    return NULL;
}

static cl_int CL_API_CALL set_dispatch_data(cl_platform_id platform, void *data)
{
    for (struct item *item = script.items; item < script.items + script.item_count; item++)
        if (item == (struct item *)platform || item->platform == (struct item *)platform)
            item->dispatch_data = data;
    return CL_SUCCESS;
}

static void *extension(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return function_address((any_function)get_platforms);
    if (script.icd2 && strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return function_address((any_function)get_function);
    if (script.icd2 && strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return function_address((any_function)set_dispatch_data);
    /* ocl-icd, in the benchmarks, will not take this from the table. */
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return function_address((any_function)get_platform_info);
    if (strcmp(name, "clStateMOCK") == 0)
        return &state;
    /* Any name of this form gives the library's file name, to show who was asked. */
    return strncmp(name, "clWho", strlen("clWho")) == 0 ? (void *)(uintptr_t)script.library : NULL;
}

EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return extension(name);
}

/* As Oclgrind does, so that a slot which points back at the loader has something to fall back on.
 */
EXPORTED cl_int CL_API_CALL clFlush(cl_command_queue queue)
{
    return record_clFlush(queue);
}

static void *CL_API_CALL extension_for_platform(cl_platform_id platform, const char *name)
{
    if (state.only_record && strcmp(name, "clRecordMOCK") == 0)
        return record_clGetExtensionFunctionAddressForPlatform(platform, name);
    return extension(name);
}

static void fill_tables(void)
{
    static const union cl_table recorders = {{
#define CL_FUNCTION(name, ...) record_##name,
#include "api/functions.h"
    }};
    if (!script.omit_most) {
        table = recorders;
        table.clGetDeviceIDsFromDX9MediaAdapterKHR = get_d3d9_devices;
        table.clGetDeviceIDsFromD3D10KHR = get_d3d10_devices;
        table.clGetDeviceIDsFromD3D11KHR = get_d3d11_devices;
        table.clGetGLContextInfoKHR = get_gl_devices;
        table.clCreateContext = create_context;
        table.clCreateContextFromType = create_context_from_type;
        table.clGetContextInfo = get_context_info;
        table.clGetExtensionFunctionAddressForPlatform = extension_for_platform;
    }
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = get_devices;
    table.clGetDeviceInfo = get_device_info;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (script.omitted[slot] || script.points_back[slot])
            table.slots[slot] = script.omitted[slot] ? NULL : loader_function(slot_names[slot]);
        if (script.points_to_data[slot])
            table.slots[slot] = function_from(&state);
        tags.slots[slot] = abort;
    }
    tags.slots[SLOT_clGetPlatformIDs] = (any_function)ICD2_TAG;
    if (!script.half_icd2)
        tags.slots[SLOT_clUnloadCompiler] = (any_function)ICD2_TAG;
}

/* The table itself, or its first slots just below memory that cannot be read. */
static const union cl_table *place_table(void)
{
    enum { PAGES = 1 << 16 }; /* whole pages on every system */
    size_t size = 0;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        size = script.ends_table[slot] ? slot * sizeof(any_function) : size;
    if (!size)
        return &table;
#ifdef _WIN32
    char *memory = VirtualAlloc(NULL, 2 * (size_t)PAGES, MEM_RESERVE, PAGE_NOACCESS);
    VirtualAlloc(memory, PAGES, MEM_COMMIT, PAGE_READWRITE);
#else
    char *memory = mmap(NULL, 2 * (size_t)PAGES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory, PAGES, PROT_READ | PROT_WRITE);
#endif
    return memcpy(memory + PAGES - size, &table, size);
}

__attribute__((constructor)) static void load(void)
{
    script_read();
    fill_tables();
    const union cl_table *placed = script.icd2 ? &tags : place_table();
    for (size_t i = 0; i < script.item_count; i++)
        script.items[i].table = placed;
    script_reach("load");
}

__attribute__((destructor)) static void unload(void)
{
    script_reach("unload");
}
