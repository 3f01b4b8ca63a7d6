/* starved N: lists the devices while the Nth allocation fails, then again with memory to spare.
 * The last line says whether there was an Nth. It stands in for glibc's allocator. */
#include "common.h"

#include <clshim.h>
#include <errno.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *block, size_t size) __asm__("__libc_realloc");

static long countdown;

static bool fails(void)
{
    if (countdown == 0 || --countdown > 0)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : libc_realloc(ptr, size);
}

static bool print_devices(cl_int status, const cl_device_id *devices, cl_uint count)
{
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        char name[256];
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        printf("%s;", name);
    }
    if (status != CL_SUCCESS)
        printf("error %d", (int)status);
    return status == CL_SUCCESS;
}

static void list(void)
{
    cl_platform_id platforms[8];
    cl_device_id devices[8];
    cl_uint platform_count = 0, count = 0;
    bool well = print_devices(clGetPlatformIDs(8, platforms, &platform_count), NULL, 0);
    for (cl_uint i = 0; well && i < platform_count; i++) {
        cl_int status = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 8, devices, &count);
        well = print_devices(status, devices, count);
    }
    if (well) {
        clSelectDevicesCLSHIM_fn select = (clSelectDevicesCLSHIM_fn)function_from(
            clGetExtensionFunctionAddress("clSelectDevicesCLSHIM"));
        cl_int status = select("cpu, gpu", 8, devices, &count);
        print_devices(status, devices, count);
    }
    printf("\n");
}

int main(int count, char **arguments)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    countdown = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    list();
    bool reached = countdown == 0;
    countdown = 0;
    list();
    puts(reached ? "failed one" : "failed none");
    require_clshim(clGetExtensionFunctionAddress);
    return 0;
}
