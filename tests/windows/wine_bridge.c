/* A Windows driver that passes calls to Wine's own opencl.dll, and so to the host's drivers. It
 * shows all of their platforms and devices, and has the calls that examples/first-device.c and
 * clshim's log make. The host's objects point at tables of functions with another calling
 * convention, so each is wrapped. */
#include "wine_bridge.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { MOST_WRAPPERS = 64 };

struct wrapper {
    const union cl_table *table;
    void *host;
};

/* Wine leaves cl_khr_icd out of the host's lists. */
const char *bridge_extensions = "cl_khr_icd";
static HMODULE wine;

#define HOST(name) ((FUNCTION_TYPE(name))(any_function)GetProcAddress(wine, #name))

static void *unwrap(const void *object)
{
    return ((const struct wrapper *)object)->host;
}

/* A handle that is wrapped twice must come out the same. */
static void *wrap(void *host)
{
    static struct wrapper wrappers[MOST_WRAPPERS];
    if (!host)
        return NULL;
    for (size_t i = 0; i < MOST_WRAPPERS; i++) {
        if (!wrappers[i].host || wrappers[i].host == host) {
            wrappers[i] = (struct wrapper){&bridge_table, host};
            return &wrappers[i];
        }
    }
    abort();
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info query,
                                        size_t size, void *value, size_t *size_ret)
{
    if (query == CL_PLATFORM_EXTENSIONS)
        return give_info(bridge_extensions, strlen(bridge_extensions) + 1, size, value, size_ret);
    return HOST(clGetPlatformInfo)(unwrap(platform), query, size, value, size_ret);
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count)
{
    cl_uint found = 0;
    cl_int status = HOST(clGetDeviceIDs)(unwrap(platform), type, room, devices, &found);
    for (cl_uint i = 0; status == CL_SUCCESS && i < found && i < room; i++)
        devices[i] = wrap(devices[i]);
    if (count)
        *count = found;
    return status;
}

cl_int CL_API_CALL bridge_device_info(cl_device_id device, cl_device_info query, size_t size,
                                      void *value, size_t *size_ret)
{
    cl_int status = HOST(clGetDeviceInfo)(unwrap(device), query, size, value, size_ret);
    if (status == CL_SUCCESS && value && query == CL_DEVICE_PLATFORM)
        *(cl_platform_id *)value = wrap(*(cl_platform_id *)value);
    return status;
}

/* The host's driver gets the platform that the caller named, and so judges whether it is right. */
cl_context CL_API_CALL bridge_create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback notify,
                                             void *data, cl_int *status)
{
    cl_context_properties host_properties[3] = {0};
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_CONTEXT_PLATFORM) {
            host_properties[0] = CL_CONTEXT_PLATFORM;
            host_properties[1] = (cl_context_properties)unwrap((void *)properties[1]);
        }
    }
    cl_device_id host_devices[MOST_WRAPPERS];
    for (cl_uint i = 0; i < count; i++)
        host_devices[i] = unwrap(devices[i]);
    return wrap(HOST(clCreateContext)(host_properties[0] ? host_properties : NULL, count,
                                      host_devices, notify, data, status));
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *status)
{
    return wrap(HOST(clCreateCommandQueue)(unwrap(context), unwrap(device), properties, status));
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *status)
{
    return wrap(HOST(clCreateProgramWithSource)(unwrap(context), count, texts, lengths, status));
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, program_callback notify, void *data)
{
    return HOST(clBuildProgram)(unwrap(program), count, &(cl_device_id){unwrap(devices[0])},
                                options, notify, data);
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status)
{
    return wrap(HOST(clCreateKernel)(unwrap(program), name, status));
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *bytes, cl_int *status)
{
    return wrap(HOST(clCreateBuffer)(unwrap(context), flags, size, bytes, status));
}

static cl_int CL_API_CALL set_buffer_argument(cl_kernel kernel, cl_uint index, size_t size,
                                              const void *value)
{
    return HOST(clSetKernelArg)(unwrap(kernel), index, size,
                                &(cl_mem){unwrap(*(const cl_mem *)value)});
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint count, const cl_event *events, cl_event *event)
{
    return HOST(clEnqueueNDRangeKernel)(unwrap(queue), unwrap(kernel), dimensions, offset, global,
                                        local, count, events, event);
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, void *bytes, cl_uint count,
                                      const cl_event *events, cl_event *event)
{
    return HOST(clEnqueueReadBuffer)(unwrap(queue), unwrap(buffer), blocking, offset, size, bytes,
                                     count, events, event);
}

static cl_int CL_API_CALL context_info(cl_context context, cl_context_info query, size_t size,
                                       void *value, size_t *size_ret)
{
    size_t answer_size = 0;
    cl_int status = HOST(clGetContextInfo)(unwrap(context), query, size, value, &answer_size);
    if (status == CL_SUCCESS && value && query == CL_CONTEXT_DEVICES) {
        cl_device_id *devices = value;
        for (size_t i = 0; i < answer_size / sizeof *devices; i++)
            devices[i] = wrap(devices[i]);
    }
    if (size_ret)
        *size_ret = answer_size;
    return status;
}

static cl_int CL_API_CALL release_context(cl_context context)
{
    return HOST(clReleaseContext)(unwrap(context));
}

union cl_table bridge_table = {{
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = get_devices,
    .clGetDeviceInfo = bridge_device_info,
    .clCreateContext = bridge_create_context,
    .clCreateCommandQueue = create_queue,
    .clCreateProgramWithSource = create_program,
    .clBuildProgram = build,
    .clCreateKernel = create_kernel,
    .clCreateBuffer = create_buffer,
    .clSetKernelArg = set_buffer_argument,
    .clEnqueueNDRangeKernel = launch,
    .clEnqueueReadBuffer = read_buffer,
    .clGetContextInfo = context_info,
    .clReleaseContext = release_context,
}};

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    wine = LoadLibraryW(L"C:\\windows\\system32\\opencl.dll");
    cl_uint found = 0;
    cl_int status =
        wine ? HOST(clGetPlatformIDs)(room, platforms, &found) : CL_PLATFORM_NOT_FOUND_KHR;
    for (cl_uint i = 0; status == CL_SUCCESS && i < found && i < room; i++)
        platforms[i] = wrap(platforms[i]);
    if (count)
        *count = found;
    return status;
}

void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0
               ? function_address((any_function)get_platforms)
               : NULL;
}
