/* Reads an adapter's memory from DXCore, from which OpenCLOn12 takes its devices and their
 * names. */
#include "os/gpu_memory.h"

#include "os/windows/win32.h"

#include <string.h>

/* These declarations are from dxcore.h, which mingw lacks and which is only for C++. Each table of
 * methods ends with the last one that is used here. */
HRESULT WINAPI DXCoreCreateAdapterFactory(const GUID *interface_id, void **factory);

struct common_methods {
    any_function query_interface, add_reference;
    ULONG(WINAPI *release)(void *self);
};

struct factory_methods {
    struct common_methods common;
    HRESULT(WINAPI *create_list)
    (void *self, uint32_t attribute_count, const GUID *attributes, const GUID *interface_id,
     void **list);
};

struct list_methods {
    struct common_methods common;
    HRESULT(WINAPI *get_adapter)
    (void *self, uint32_t index, const GUID *interface_id, void **adapter);
    uint32_t(WINAPI *get_count)(void *self);
};

struct adapter_methods {
    struct common_methods common;
    any_function is_valid, has_attribute, has_property;
    HRESULT(WINAPI *get_property)(void *self, uint32_t property, size_t size, void *value);
};

#define METHODS(type, object) (*(const struct type **)(object))

enum property {
    DESCRIPTION = 2,
    HARDWARE_ID = 3,
    DEDICATED_MEMORY = 7,
    SHARED_MEMORY = 9,
    IS_INTEGRATED = 12
};

static const GUID factory_id = {
    0x78EE5945, 0xC36E, 0x4B13, {0xA6, 0x69, 0x00, 0x5D, 0xD1, 0x1C, 0x0F, 0x06}};
static const GUID list_id = {
    0x526C7776, 0x40E9, 0x459B, {0xB7, 0x11, 0xF3, 0x2A, 0xD7, 0x6D, 0xFC, 0x28}};
static const GUID adapter_id = {
    0xF0DB4C7F, 0xFE5A, 0x42A2, {0xBD, 0x62, 0xF2, 0xA6, 0xCF, 0x6F, 0xC8, 0x3E}};
static const GUID direct3d12_compute = {
    0x248E2800, 0xA793, 0x4724, {0xAB, 0xAA, 0x23, 0xA6, 0xDE, 0x1B, 0xE0, 0x90}};

static void release(void *object)
{
    METHODS(common_methods, object)->release(object);
}

static bool get_property(void *adapter, enum property property, void *value, size_t size)
{
    return SUCCEEDED(
        METHODS(adapter_methods, adapter)->get_property(adapter, property, size, value));
}

static bool is_adapter(void *adapter, uint32_t vendor_id, const char *name)
{
    uint32_t ids[4] = {0}; /* the vendor, the device, the subsystem and the revision */
    char description[512] = "";
    return get_property(adapter, HARDWARE_ID, ids, sizeof ids) && ids[0] == vendor_id &&
           get_property(adapter, DESCRIPTION, description, sizeof description - 1) &&
           strcmp(text_trim(description), name) == 0;
}

/* The size is the one that OpenCLOn12 reports: an integrated GPU's is its share of main memory. */
static struct gpu_memory memory_of(void *adapter)
{
    struct gpu_memory memory = {0};
    memory.is_known =
        get_property(adapter, IS_INTEGRATED, &memory.is_unified, sizeof memory.is_unified) &&
        get_property(adapter, memory.is_unified ? SHARED_MEMORY : DEDICATED_MEMORY, &memory.bytes,
                     sizeof memory.bytes);
    return memory;
}

/* Two cards may have one name and different memory. The answer is then unknown. */
static struct gpu_memory find_in_list(void *list, uint32_t vendor_id, const char *name)
{
    struct gpu_memory found = {0};
    bool all_agree = true;
    for (uint32_t i = 0; all_agree && i < METHODS(list_methods, list)->get_count(list); i++) {
        void *adapter;
        if (FAILED(METHODS(list_methods, list)->get_adapter(list, i, &adapter_id, &adapter)))
            return (struct gpu_memory){0};
        if (is_adapter(adapter, vendor_id, name)) {
            struct gpu_memory memory = memory_of(adapter);
            all_agree = memory.is_known &&
                        (!found.is_known ||
                         (found.is_unified == memory.is_unified && found.bytes == memory.bytes));
            found = memory;
        }
        release(adapter);
    }
    return all_agree ? found : (struct gpu_memory){0};
}

struct gpu_memory os_gpu_memory(uint32_t vendor_id, const char *name)
{
    FIND_IN_SYSTEM(L"dxcore.dll", DXCoreCreateAdapterFactory, create);
    struct gpu_memory memory = {0};
    void *factory, *list;
    if (!create || FAILED(create(&factory_id, &factory)))
        return memory;
    if (SUCCEEDED(METHODS(factory_methods, factory)
                      ->create_list(factory, 1, &direct3d12_compute, &list_id, &list))) {
        memory = find_in_list(list, vendor_id, name);
        release(list);
    }
    release(factory);
    return memory;
}
