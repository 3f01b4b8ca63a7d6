/* A driver that does in C what the kernels of clshim-list --test do, or fails at it on request.
 *
 * KERNEL_DEVICES holds a word for each device: how it behaves (see the calls of `is`). All have one
 * name. With KERNEL_UUIDS, each has its word as its UUID. From the second process on, which
 * KERNEL_MARKER's file tells, KERNEL_LATER_DEVICES takes the place of KERNEL_DEVICES. */
#include "api/info.h"
#include "api/table.h"
#include "os/export.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#define Sleep(milliseconds) usleep((milliseconds)*1000)
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

enum { GROUP = 64, UUID_SIZE = 16 };

static union cl_table table;
static struct object {
    const union cl_table *table;
    char word[UUID_SIZE];
} platform = {.table = &table}, devices[16], *chosen;
static cl_uint device_count;
static bool busy;

static struct kernel {
    char name[16];
    union {
        cl_uint *buffer;
        cl_uint number;
        float real;
    } arguments[6];
} kernels[3];
static size_t kernel_count;

static bool is(const char *word)
{
    return strcmp(chosen->word, word) == 0;
}

#define GIVE(type, number) give_info(&(type){number}, sizeof(type), size, value, size_out)
#define GIVE_TEXT(text) give_info(text, strlen(text) + 1, size, value, size_out)

static cl_int CL_API_CALL get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms)
        *platforms = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL platform_info(cl_platform_id handle, cl_uint name, size_t size,
                                        void *value, size_t *size_out)
{
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 mock"
                                                      : "kernels";
    return GIVE_TEXT(text);
}

static cl_int CL_API_CALL get_devices(cl_platform_id handle, cl_device_type type, cl_uint room,
                                      cl_device_id *handles, cl_uint *count)
{
    if (!(type & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < room && i < device_count; i++)
        handles[i] = (cl_device_id)&devices[i];
    if (count)
        *count = device_count;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_uint name, size_t size, void *value,
                                      size_t *size_out)
{
    const char *word = ((const struct object *)device)->word;
    if (name == CL_DEVICE_NAME)
        return GIVE_TEXT("twin\x1b[2J");
    if (name == CL_DEVICE_TYPE)
        return GIVE(cl_device_type, CL_DEVICE_TYPE_GPU);
    if (name == CL_DEVICE_COMPILER_AVAILABLE)
        return GIVE(cl_bool, strcmp(word, "no-compiler") != 0);
    if (name == CL_DEVICE_EXTENSIONS)
        return give_info("cl_khr_device_uuid", sizeof "cl_khr_device_uuid", size, value, size_out);
    if (name == CL_DEVICE_UUID_KHR && getenv("KERNEL_UUIDS"))
        return give_info(word, UUID_SIZE, size, value, size_out);
    return CL_INVALID_VALUE;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *handles, context_callback callback,
                                             void *data, cl_int *status)
{
    chosen = (struct object *)*handles;
    *status = is("busy") ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS;
    return is("busy") || is("null-context") ? NULL : (cl_context)chosen;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *status)
{
    if (is("crashes"))
        abort();
    if (is("exits"))
        exit(EXIT_SUCCESS);
    return (cl_command_queue)chosen;
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *status)
{
    return (cl_program)chosen;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *handles,
                                const char *options, program_callback callback, void *data)
{
    return is("bad-build")       ? CL_BUILD_PROGRAM_FAILURE
           : is("lost-compiler") ? CL_COMPILER_NOT_AVAILABLE
                                 : CL_SUCCESS;
}

static cl_int CL_API_CALL build_info(cl_program program, cl_device_id device, cl_uint name,
                                     size_t size, void *value, size_t *size_out)
{
    return GIVE_TEXT(
        "In file included from <built-in>:\r\nerror: no \x1b[2Jlibclc\r\n1 error.\r\n");
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status)
{
    snprintf(kernels[kernel_count].name, sizeof kernels->name, "%s", name);
    return (cl_kernel)&kernels[kernel_count++];
}

static cl_int CL_API_CALL group_info(cl_kernel kernel, cl_device_id device, cl_uint name,
                                     size_t size, void *value, size_t *size_out)
{
    return GIVE(size_t, GROUP + GROUP / 2);
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *status)
{
    return calloc(1, size);
}

static cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size,
                                       const void *value)
{
    memcpy(&((struct kernel *)kernel)->arguments[index], value, size);
    return CL_SUCCESS;
}

static cl_uint compute(const struct kernel *kernel, size_t item)
{
    float a = kernel->arguments[3].real, b = kernel->arguments[4].real;
    float c = kernel->arguments[5].real, sum = 0;
    for (size_t chain = 0; chain < 8; chain++) {
        float x = (float)(item % 1024 + chain);
        for (cl_uint step = 0; step < 8 * kernel->arguments[2].number; step++)
            x = (x * a + b) * c + c;
        sum += x;
    }
    return (cl_uint)sum + (is("miscounts") && item == GROUP - 1);
}

static cl_uint gather(const struct kernel *kernel, size_t item)
{
    cl_uint sum = 0;
    for (size_t vector = 0; vector < 16; vector++)
        for (size_t lane = 0; lane < 4; lane++)
            sum += kernel->arguments[2]
                       .buffer[((item / GROUP * 16 + vector) * GROUP + item % GROUP) * 4 + lane];
    return sum;
}

static cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                  const size_t *offset, const size_t *items, const size_t *group,
                                  cl_uint count, const cl_event *events, cl_event *event)
{
    static int launches;
    const struct kernel *kernel = (const struct kernel *)handle;
    cl_uint *out = kernel->arguments[0].buffer, salt = kernel->arguments[1].number;
    bool fills = strcmp(kernel->name, "fill") == 0, computes = strcmp(kernel->name, "compute") == 0;
    if (*group != GROUP || *items % GROUP)
        return CL_INVALID_WORK_GROUP_SIZE;
    busy = !fills;
    if (is("runs-once") && launches++)
        return CL_SUCCESS;
    for (size_t item = 0; item < *items; item++)
        out[item] = fills ? (cl_uint)item * 2654435761U
                          : salt + (computes ? compute : gather)(kernel, item);
    if (fills && is("bad-memory"))
        out[*items - 1] ^= 1U << 31;
    return CL_SUCCESS;
}

/* Slow enough that the first batch is already long enough. */
static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    for (; busy; busy = is("hangs"))
        Sleep(is("slow") ? 600 : 101);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, void *host, cl_uint count,
                                      const cl_event *events, cl_event *event)
{
    memcpy(host, buffer, size);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release(void *object)
{
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release_buffer(cl_mem buffer)
{
    if (is("bad-release"))
        abort();
    free(buffer);
    return CL_SUCCESS;
}

EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0
               ? function_address((any_function)get_platforms)
               : NULL;
}

static const char *device_words(void)
{
    FILE *marker = getenv("KERNEL_MARKER") ? fopen(getenv("KERNEL_MARKER"), "a") : NULL;
    bool later = marker && fputc('x', marker) && fflush(marker) == 0 && ftell(marker) > 1;
    if (marker)
        fclose(marker);
    return getenv(later ? "KERNEL_LATER_DEVICES" : "KERNEL_DEVICES");
}

__attribute__((constructor)) static void load(void)
{
    const char *words = device_words();
    for (int length; sscanf(words, "%15s%n", devices[device_count].word, &length) == 1;
         words += length)
        devices[device_count++].table = &table;
    table = (union cl_table){{
        .clGetPlatformInfo = platform_info,
        .clGetDeviceIDs = get_devices,
        .clGetDeviceInfo = device_info,
        .clCreateContext = create_context,
        .clCreateCommandQueue = create_queue,
        .clCreateProgramWithSource = create_program,
        .clBuildProgram = build,
        .clGetProgramBuildInfo = build_info,
        .clCreateKernel = create_kernel,
        .clGetKernelWorkGroupInfo = group_info,
        .clCreateBuffer = create_buffer,
        .clSetKernelArg = set_argument,
        .clEnqueueNDRangeKernel = enqueue,
        .clFinish = finish,
        .clEnqueueReadBuffer = read_buffer,
        .clReleaseMemObject = release_buffer,
    }};
    table.slots[SLOT_clReleaseKernel] = table.slots[SLOT_clReleaseProgram] =
        table.slots[SLOT_clReleaseCommandQueue] = table.slots[SLOT_clReleaseContext] =
            (any_function)release;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
