#include "driver/devices.h"

#include "os/gpu_memory.h"

#include <string.h>

static struct pci_address pci_by_khr(struct query *query)
{
    cl_uint fields[4];
    bool known = query_value(query, CL_DEVICE_PCI_BUS_INFO_KHR, fields, sizeof fields);
    return (struct pci_address){known, fields[0], fields[1], fields[2], .function = fields[3]};
}

static struct pci_address pci_by_nvidia(struct query *query)
{
    cl_uint bus, slot;
    if (!query_value(query, CL_DEVICE_PCI_BUS_ID_NV, &bus, sizeof bus) ||
        !query_value(query, CL_DEVICE_PCI_SLOT_ID_NV, &slot, sizeof slot))
        return (struct pci_address){0};
    return (struct pci_address){true, query_number(query, CL_DEVICE_PCI_DOMAIN_ID_NV), bus,
                                .device = slot};
}

/* AMD's own header declares these bytes as signed, which is wrong from bus 0x80 on. The answer has
 * no PCI domain. */
static struct pci_address pci_by_amd(struct query *query)
{
    enum { TOPOLOGY_PCIE = 1 };
    struct {
        cl_uint type;
        uint8_t unused[17], bus, device, function;
    } topology;
    query_value(query, CL_DEVICE_TOPOLOGY_AMD, &topology, sizeof topology);
    if (topology.type != TOPOLOGY_PCIE)
        return (struct pci_address){0};
    return (struct pci_address){
        true, 0, topology.bus, topology.device, topology.function, .lacks_domain = true};
}

/* A vendor's query is sent only to a device that lists its extension, since other drivers may give
 * the same number another meaning. */
static void query_identity(struct query *query, const char *extensions, struct device *device)
{
    if (word_list_has(extensions, "cl_khr_pci_bus_info"))
        device->pci = pci_by_khr(query);
    if (word_list_has(extensions, "cl_nv_device_attribute_query")) {
        device->unified_memory |= query_number(query, CL_DEVICE_INTEGRATED_MEMORY_NV) != 0;
        if (!device->pci.known)
            device->pci = pci_by_nvidia(query);
    }
    if (word_list_has(extensions, "cl_amd_device_attribute_query")) {
        device->board_name = query_name(query, CL_DEVICE_BOARD_NAME_AMD);
        device->device_id = query_number(query, CL_DEVICE_PCIE_ID_AMD) & 0xFFFF;
        if (!device->pci.known)
            device->pci = pci_by_amd(query);
    }
    if (word_list_has(extensions, "cl_intel_device_attribute_query"))
        device->device_id = query_number(query, CL_DEVICE_ID_INTEL) & 0xFFFF;

    /* NVIDIA's driver answered the UUID queries before it listed their extension. Other drivers are
     * not tried, because Xilinx's prints an error for each query that it does not know. */
    if (!word_list_has(extensions, "cl_khr_device_uuid") &&
        !word_list_has(extensions, "cl_nv_device_attribute_query"))
        return;
    query_value(query, CL_DEVICE_UUID_KHR, device->uuid, UUID_SIZE);
    if (query_number(query, CL_DEVICE_LUID_VALID_KHR))
        query_value(query, CL_DEVICE_LUID_KHR, device->luid, LUID_SIZE);
}

static void query_memory(struct query *query, struct device *device)
{
    device->unified_memory |= query_number(query, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    query_value(query, CL_DEVICE_GLOBAL_MEM_SIZE, &device->memory_bytes,
                sizeof device->memory_bytes);
}

static struct device query_device(struct query *query)
{
    struct device device = {.board_name = "", .handle = query->device};
    cl_device_type type;
    query_value(query, CL_DEVICE_TYPE, &type, sizeof type);
    device.type = (uint32_t)type;
    device.name = query_name(query, CL_DEVICE_NAME);
    device.driver_version = query_name(query, CL_DRIVER_VERSION);
    device.vendor_id = query_number(query, CL_DEVICE_VENDOR_ID);
    device.available = query_number(query, CL_DEVICE_AVAILABLE) || query->status != CL_SUCCESS;
    device.compute_units = query_number(query, CL_DEVICE_MAX_COMPUTE_UNITS);
    device.clock_mhz = query_number(query, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    device.vendor = query_name(query, CL_DEVICE_VENDOR);
    device.extensions = query_text(query, CL_DEVICE_EXTENSIONS);
    cl_device_fp_config doubles;
    query_value(query, CL_DEVICE_DOUBLE_FP_CONFIG, &doubles, sizeof doubles);
    device.double_precision = doubles || word_list_has(device.extensions, "cl_khr_fp64");
    query_identity(query, device.extensions, &device);
    return device;
}

static size_t handle_index(const cl_device_id *handles, size_t count, cl_device_id handle)
{
    size_t index = 0;
    while (index < count && handles[index] != handle)
        index++;
    return index;
}

static cl_int add_handles(const struct open_platform *platform, cl_device_type type,
                          struct device_handles *handles)
{
    FUNCTION_TYPE(clGetDeviceIDs) get_devices = platform->calls->clGetDeviceIDs;
    cl_uint room = MAX_DEVICES - handles->count, count = 0;
    cl_int status = get_devices ? get_devices(platform->handle, type, 0, NULL, &count) : CL_SUCCESS;
    if (count > room)
        count = room;
    cl_device_id *added = handles->items + handles->count;
    memset(added, 0, count * sizeof *added);
    if (status == CL_SUCCESS && count)
        status = get_devices(platform->handle, type, count, added, NULL);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        if (added[i] && handle_index(handles->items, handles->count, added[i]) == handles->count)
            handles->items[handles->count++] = added[i];
    return status == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : status;
}

cl_int driver_get_handles(const struct open_platform *platform, struct device_handles *handles)
{
    handles->count = 0;
    cl_int status = add_handles(platform, CL_DEVICE_TYPE_ALL, handles);
    handles->in_type_all = handles->count;
    /* Errors are ignored here, because this type is invalid before OpenCL 1.2. */
    if (status == CL_SUCCESS)
        add_handles(platform, CL_DEVICE_TYPE_CUSTOM, handles);
    return status;
}

device_list driver_query_devices(struct arena *arena, const struct open_platform *platform,
                                 const struct device_handles *handles)
{
    device_list devices = {0};
    for (cl_uint i = 0; i < handles->count; i++) {
        struct query query = {arena, platform->calls, .device = handles->items[i]};
        struct device device = query_device(&query);
        if (!platform->memory_is_costly)
            query_memory(&query, &device);
        device.outside_type_all = i >= handles->in_type_all;
        *LIST_ADD(arena, devices) = device;
    }
    return devices;
}

void driver_query_memory(struct arena *arena, const struct open_platform *platform,
                         device_list devices)
{
    FOR_EACH (device, devices) {
        if (!platform->memory_is_costly || !device->handle)
            continue;
        struct gpu_memory memory = os_gpu_memory(device->vendor_id, device->name);
        if (memory.is_known) {
            device->unified_memory = memory.is_unified;
            device->memory_bytes = memory.bytes;
        } else {
            query_memory(&(struct query){arena, platform->calls, .device = device->handle}, device);
        }
    }
}

void driver_list_devices(struct arena *arena, const struct open_driver *driver, bool thorough,
                         struct facts *facts)
{
    for (size_t i = 0; i < driver->platforms.count; i++) {
        const struct open_platform *platform = &driver->platforms.items[i];
        struct device_handles handles;
        /* Retry once, since the program never sees this error and so cannot retry it. */
        if (driver_get_handles(platform, &handles) != CL_SUCCESS)
            driver_get_handles(platform, &handles);
        facts->platforms.items[i].devices = driver_query_devices(arena, platform, &handles);
        if (thorough)
            driver_query_memory(arena, platform, facts->platforms.items[i].devices);
    }
}
