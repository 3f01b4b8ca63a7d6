/* A Windows driver that passes calls to Wine's own opencl.dll, and so to the host's drivers: just
 * the calls that examples/first-device.c makes. The host's objects point at tables of functions
 * with another calling convention, so each is wrapped. */
#include "api/table.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

struct wrapper {
    const union cl_table *table;
    void *host;
};

static union cl_table table;
static HMODULE wine;

#define HOST(name) ((FUNCTION_TYPE(name))(any_function)GetProcAddress(wine, #name))

static void *unwrap(const void *object)
{
    return ((const struct wrapper *)object)->host;
}

/* A handle that is wrapped twice must come out the same. */
static void *wrap(void *host)
{
    static struct wrapper wrappers[64];
    struct wrapper *wrapper = wrappers;
    while (wrapper->host && wrapper->host != host)
        wrapper++;
    *wrapper = (struct wrapper){&table, host};
    return host ? wrapper : NULL;
}

static cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info query,
                                        size_t size, void *value, size_t *size_ret)
{
    /* Wine leaves cl_khr_icd out of the list. */
    static const char extensions[] = "cl_khr_icd";
    if (query == CL_PLATFORM_EXTENSIONS) {
        if (size >= sizeof extensions)
            memcpy(value, extensions, sizeof extensions);
        if (size_ret)
            *size_ret = sizeof extensions;
        return CL_SUCCESS;
    }
    return HOST(clGetPlatformInfo)(unwrap(platform), query, size, value, size_ret);
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count)
{
    cl_device_id first;
    cl_int status = HOST(clGetDeviceIDs)(unwrap(platform), type, 1, &first, NULL);
    if (status == CL_SUCCESS && room)
        devices[0] = wrap(first);
    if (count)
        *count = 1;
    return status;
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info query, size_t size,
                                      void *value, size_t *size_ret)
{
    return HOST(clGetDeviceInfo)(unwrap(device), query, size, value, size_ret);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_callback notify,
                                             void *data, cl_int *status)
{
    return wrap(HOST(clCreateContext)(properties, count, &(cl_device_id){unwrap(devices[0])},
                                      notify, data, status));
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

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    wine = LoadLibraryW(L"C:\\windows\\system32\\opencl.dll");
    table = (union cl_table){{
        .clGetPlatformInfo = platform_info,
        .clGetDeviceIDs = get_devices,
        .clGetDeviceInfo = device_info,
        .clCreateContext = create_context,
        .clCreateCommandQueue = create_queue,
        .clCreateProgramWithSource = create_program,
        .clBuildProgram = build,
        .clCreateKernel = create_kernel,
        .clCreateBuffer = create_buffer,
        .clSetKernelArg = set_buffer_argument,
        .clEnqueueNDRangeKernel = launch,
        .clEnqueueReadBuffer = read_buffer,
    }};
    cl_platform_id first;
    cl_int status = wine ? HOST(clGetPlatformIDs)(1, &first, NULL) : CL_PLATFORM_NOT_FOUND_KHR;
    if (status == CL_SUCCESS && room)
        platforms[0] = wrap(first);
    if (count)
        *count = 1;
    return status;
}

/* The only function here that is not static, and so the only export. */
void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0
               ? function_address((any_function)get_platforms)
               : NULL;
}
