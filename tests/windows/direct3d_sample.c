/* direct3d_sample -iGfx | -dGfx: starts as a video decoder does, and knows nothing of clshim.
 * The switch picks the Direct3D 11 adapter, while OpenCL is always the first Intel platform.
 * It prints the name of the OpenCL device that it made a context on, or the call that failed. */
#define COBJMACROS
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_d3d11.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/function.h"

enum { INTEL = 0x8086, IRIS_XE_MAX = 0x4905, MOST_PLATFORMS = 8 };

typedef cl_int(CL_API_CALL *device_finder)(cl_platform_id, cl_d3d11_device_source_khr, void *,
                                           cl_d3d11_device_set_khr, cl_uint, cl_device_id *,
                                           cl_uint *);

static void check(const char *call, long status)
{
    if (status != 0) {
        printf("%s: %ld\n", call, status);
        exit(EXIT_FAILURE);
    }
}

static IDXGIAdapter *find_adapter(bool discrete)
{
    IDXGIFactory1 *factory;
    check("CreateDXGIFactory1", CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory));
    for (UINT i = 0;; i++) {
        IDXGIAdapter *adapter;
        DXGI_ADAPTER_DESC description;
        check("EnumAdapters", IDXGIFactory1_EnumAdapters(factory, i, &adapter));
        check("GetDesc", IDXGIAdapter_GetDesc(adapter, &description));
        if (description.VendorId == INTEL && (description.DeviceId == IRIS_XE_MAX) == discrete)
            return adapter;
        IDXGIAdapter_Release(adapter);
    }
}

static cl_platform_id first_intel_platform(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    check("clGetPlatformIDs", clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        char vendor[256];
        check("clGetPlatformInfo",
              clGetPlatformInfo(platforms[i], CL_PLATFORM_VENDOR, sizeof vendor, vendor, NULL));
        if (strstr(vendor, "Intel"))
            return platforms[i];
    }
    puts("There is no Intel platform.");
    exit(EXIT_FAILURE);
}

int main(int count, char **arguments)
{
    if (count != 2 || (strcmp(arguments[1], "-iGfx") != 0 && strcmp(arguments[1], "-dGfx") != 0)) {
        fputs("Usage: direct3d_sample -iGfx | -dGfx\n", stderr);
        return 2;
    }
    IDXGIAdapter *adapter = find_adapter(strcmp(arguments[1], "-dGfx") == 0);
    ID3D11Device *direct3d;
    check("D3D11CreateDevice", D3D11CreateDevice(adapter, D3D_DRIVER_TYPE_UNKNOWN, NULL, 0, NULL, 0,
                                                 D3D11_SDK_VERSION, &direct3d, NULL, NULL));

    cl_platform_id platform = first_intel_platform();
    device_finder find_device = (device_finder)function_from(
        clGetExtensionFunctionAddressForPlatform(platform, "clGetDeviceIDsFromD3D11KHR"));
    cl_device_id device;
    check("clGetDeviceIDsFromD3D11KHR",
          find_device(platform, CL_D3D11_DEVICE_KHR, direct3d, CL_PREFERRED_DEVICES_FOR_D3D11_KHR,
                      1, &device, NULL));

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform,
                                                CL_CONTEXT_D3D11_DEVICE_KHR, (intptr_t)direct3d, 0};
    cl_int status;
    clCreateContext(properties, 1, &device, NULL, NULL, &status);
    check("clCreateContext", status);

    char name[256];
    check("clGetDeviceInfo", clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    puts(name);
    ID3D11Device_Release(direct3d);
    return EXIT_SUCCESS;
}
