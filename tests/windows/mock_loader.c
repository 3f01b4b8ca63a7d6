/* A system loader, for the calls that list devices and make a context. It takes its drivers and one
 * layer from the registry, with the limits of the Khronos loader: names in the ANSI code page, and
 * no value read past one that is larger than a DWORD. WITHOUT_LAYERS makes it one from
 * before 3.0.4. */
#include "api/table.h"
#include "fake.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

static cl_platform_id platforms[64];
static cl_uint platform_count;

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    for (cl_uint i = 0; i < room && i < platform_count; i++)
        out[i] = platforms[i];
    if (count)
        *count = platform_count;
    return platform_count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info name,
                                            size_t size, void *value, size_t *size_ret)
{
    return native_table(platform)->clGetPlatformInfo(platform, name, size, value, size_ret);
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *out, cl_uint *count)
{
    return native_table(platform)->clGetDeviceIDs(platform, type, room, out, count);
}

cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    return native_table(device)->clGetDeviceInfo(device, name, size, value, size_ret);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback notify,
                                             void *data, cl_int *status)
{
    return native_table(devices[0])
        ->clCreateContext(properties, count, devices, notify, data, status);
}

static cl_int CL_API_CALL get_direct3d_devices(cl_platform_id platform, cl_uint source,
                                               void *object, cl_uint set, cl_uint room,
                                               cl_device_id *out, cl_uint *count)
{
    return native_table(platform)->clGetDeviceIDsFromD3D11KHR(platform, source, object, set, room,
                                                              out, count);
}

static const union cl_table *calls(void);

static cl_int CL_API_CALL get_direct3d_devices_through_layer(cl_platform_id platform,
                                                             cl_uint source, void *object,
                                                             cl_uint set, cl_uint room,
                                                             cl_device_id *out, cl_uint *count)
{
    return calls()->clGetDeviceIDsFromD3D11KHR(platform, source, object, set, room, out, count);
}

/* As the Khronos loader does, it answers for a Khronos extension with its own entry point. */
static void *CL_API_CALL get_platform_extension(cl_platform_id platform, const char *name)
{
    (void)platform;
    return strcmp(name, "clGetDeviceIDsFromD3D11KHR") == 0
               ? function_address((any_function)get_direct3d_devices_through_layer)
               : NULL;
}

static void *CL_API_CALL get_extension(const char *name)
{
    (void)name;
    return NULL;
}

static const union cl_table own = {
    {.clGetPlatformIDs = get_platforms,
     .clGetPlatformInfo = get_platform_info,
     .clGetDeviceIDs = get_devices,
     .clGetDeviceInfo = clGetDeviceInfo,
     .clCreateContext = create_context,
     .clGetDeviceIDsFromD3D11KHR = get_direct3d_devices,
     .clGetExtensionFunctionAddressForPlatform = get_platform_extension,
     .clGetExtensionFunctionAddress = get_extension}};

static void add_driver(HMODULE driver)
{
    icd_get_extension find =
        (icd_get_extension)(any_function)GetProcAddress(driver, "clGetExtensionFunctionAddress");
    icd_get_platforms list = (icd_get_platforms)function_from(find("clIcdGetPlatformIDsKHR"));
    cl_uint count = 0;
    list(ARRAYSIZE(platforms) - platform_count, platforms + platform_count, &count);
    platform_count += count;
}

static void load_each(const char *key_name, void (*add)(HMODULE))
{
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, key_name, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    char name[1024];
    for (DWORD i = 0, type, value;
         RegEnumValueA(key, i, name, &(DWORD){sizeof name}, NULL, &type, (BYTE *)&value,
                       &(DWORD){sizeof value}) == ERROR_SUCCESS;
         i++) {
        HMODULE library = type == REG_DWORD ? LoadLibraryA(name) : NULL;
        if (library)
            add(library);
    }
    RegCloseKey(key);
}

static const union cl_table *top;

#ifndef WITHOUT_LAYERS
static void add_layer(HMODULE layer)
{
    fake_system_install(layer);
    layer_init init = (layer_init)(any_function)GetProcAddress(layer, "clInitLayer");
    init(SLOT_COUNT, &own, &(cl_uint){0}, &top);
}

/* The Khronos loader ignores this variable in an elevated process. */
static void load_layer_from_variable(void)
{
    static char list[32768];
    if (getenv("FAKE_ELEVATED") || !GetEnvironmentVariableA("OPENCL_LAYERS", list, sizeof list))
        return;
    for (char *path = strtok(list, ";"); path && top == &own; path = strtok(NULL, ";")) {
        HMODULE layer = LoadLibraryA(path);
        if (layer)
            add_layer(layer);
    }
}
#endif

static const union cl_table *calls(void)
{
    if (!top) {
        top = &own;
        load_each("SOFTWARE\\Khronos\\OpenCL\\Vendors", add_driver);
#ifndef WITHOUT_LAYERS
        load_each("SOFTWARE\\Khronos\\OpenCL\\Layers", add_layer);
        load_layer_from_variable();
#endif
    }
    return top;
}

cl_int CL_API_CALL clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    return calls()->clGetPlatformIDs(room, out, count);
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                     void *value, size_t *size_ret)
{
    return calls()->clGetPlatformInfo(platform, name, size, value, size_ret);
}

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                                  cl_device_id *out, cl_uint *count)
{
    return calls()->clGetDeviceIDs(platform, type, room, out, count);
}

void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return calls()->clGetExtensionFunctionAddress(name);
}

void *CL_API_CALL clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                           const char *name)
{
    return calls()->clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_context CL_API_CALL clCreateContext(const cl_context_properties *properties, cl_uint count,
                                       const cl_device_id *devices, context_callback notify,
                                       void *data, cl_int *status)
{
    return calls()->clCreateContext(properties, count, devices, notify, data, status);
}
