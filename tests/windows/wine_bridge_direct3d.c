/* Adds to the bridge what Intel's Linux driver lacks, up to a context that shares with Direct3D 11.
 * A device's LUID is that of the DXGI adapter with its PCI id, so the GPUs must be different
 * models. A Direct3D device belongs to the OpenCL device with its adapter's LUID. Nothing is
 * shared. */
#define COBJMACROS
#include "wine_bridge.h"

#include <d3d11.h>
#include <string.h>

/* From cl_khr_d3d11_sharing. */
enum {
    D3D11_DEVICE = 0x4019,
    D3D11_DXGI_ADAPTER = 0x401A,
    CONTEXT_D3D11_DEVICE = 0x401D,
    INVALID_D3D11_DEVICE = -1006,
};

enum { MOST_DEVICES = 8 };

static bool find_luid(cl_device_id device, LUID *luid)
{
    cl_uint pci_id = 0;
    bridge_device_info(device, CL_DEVICE_ID_INTEL, sizeof pci_id, &pci_id, NULL);
    IDXGIFactory1 *factory;
    if (FAILED(CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory)))
        return false;
    bool found = false;
    IDXGIAdapter *adapter;
    for (UINT i = 0; !found && SUCCEEDED(IDXGIFactory1_EnumAdapters(factory, i, &adapter)); i++) {
        DXGI_ADAPTER_DESC description;
        IDXGIAdapter_GetDesc(adapter, &description);
        IDXGIAdapter_Release(adapter);
        found = description.DeviceId == pci_id;
        if (found)
            *luid = description.AdapterLuid;
    }
    IDXGIFactory1_Release(factory);
    return found;
}

static bool is_on_adapter(cl_device_id device, IDXGIAdapter *adapter)
{
    DXGI_ADAPTER_DESC description;
    LUID luid;
    IDXGIAdapter_GetDesc(adapter, &description);
    return find_luid(device, &luid) && memcmp(&luid, &description.AdapterLuid, sizeof luid) == 0;
}

static bool shares_with(cl_device_id device, ID3D11Device *direct3d)
{
    IDXGIDevice *dxgi_device;
    IDXGIAdapter *adapter;
    ID3D11Device_QueryInterface(direct3d, &IID_IDXGIDevice, (void **)&dxgi_device);
    IDXGIDevice_GetAdapter(dxgi_device, &adapter);
    bool shares = is_on_adapter(device, adapter);
    IDXGIAdapter_Release(adapter);
    IDXGIDevice_Release(dxgi_device);
    return shares;
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info query, size_t size,
                                      void *value, size_t *size_ret)
{
    if (query != CL_DEVICE_LUID_VALID_KHR && query != CL_DEVICE_LUID_KHR)
        return bridge_device_info(device, query, size, value, size_ret);
    LUID luid = {0};
    cl_bool valid = find_luid(device, &luid);
    if (query == CL_DEVICE_LUID_VALID_KHR)
        return give_info(&valid, sizeof valid, size, value, size_ret);
    return give_info(&luid, sizeof luid, size, value, size_ret);
}

/* An adapter has one device here, so the preferred set and the whole set are the same. */
static cl_int CL_API_CALL get_direct3d_devices(cl_platform_id platform, cl_uint source,
                                               void *object, cl_uint set, cl_uint room,
                                               cl_device_id *devices, cl_uint *count)
{
    (void)set;
    if ((source != D3D11_DEVICE && source != D3D11_DXGI_ADAPTER) || (devices && !room))
        return CL_INVALID_VALUE;
    cl_device_id all[MOST_DEVICES];
    cl_uint all_count = 0;
    bridge_table.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, &all_count);
    for (cl_uint i = 0; i < all_count && i < MOST_DEVICES; i++) {
        if (source == D3D11_DEVICE ? shares_with(all[i], object) : is_on_adapter(all[i], object)) {
            if (devices)
                devices[0] = all[i];
            if (count)
                *count = 1;
            return CL_SUCCESS;
        }
    }
    if (count)
        *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback notify,
                                             void *data, cl_int *status)
{
    for (const cl_context_properties *pair = properties; pair && pair[0]; pair += 2) {
        if (pair[0] == CONTEXT_D3D11_DEVICE && !shares_with(devices[0], (void *)pair[1])) {
            if (status)
                *status = INVALID_D3D11_DEVICE;
            return NULL;
        }
    }
    return bridge_create_context(properties, count, devices, notify, data, status);
}

static void *CL_API_CALL get_extension(cl_platform_id platform, const char *name)
{
    (void)platform;
    return strcmp(name, "clGetDeviceIDsFromD3D11KHR") == 0
               ? function_address((any_function)get_direct3d_devices)
               : NULL;
}

__attribute__((constructor)) static void extend_bridge(void)
{
    bridge_extensions = "cl_khr_icd cl_khr_d3d11_sharing";
    bridge_table.clGetDeviceInfo = device_info;
    bridge_table.clGetDeviceIDsFromD3D11KHR = get_direct3d_devices;
    bridge_table.clCreateContext = create_context;
    bridge_table.clGetExtensionFunctionAddressForPlatform = get_extension;
}
