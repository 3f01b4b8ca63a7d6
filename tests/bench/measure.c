/* The program that the benchmarks run, under whichever loader the library path gives it.
 *
 *   measure first TEXT        gets the first device of the first platform with TEXT in its name
 *   measure all ""            lists the devices of every platform
 *   measure launch TEXT       launches an empty kernel on that device; prints launches a second
 *   measure list THREADS      lists PoCL's devices again and again; prints nanoseconds a call
 *   measure CALL COUNT        calls the mock: "argument" or "enqueue"; prints nanoseconds a call
 *
 * Its first line is the file that the loader came from. */
#include "api/table.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static cl_device_id first_device(const char *text)
{
    cl_platform_id platforms[128];
    cl_uint count = 0;
    clGetPlatformIDs(128, platforms, &count);
    for (cl_uint i = 0; i < count; i++) {
        char name[256] = "";
        cl_device_id device;
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, text) &&
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    exit(EXIT_FAILURE);
}

static void list_all(void)
{
    enum { MOST = 512 };
    static cl_platform_id platforms[MOST];
    static cl_device_id devices[MOST];
    clGetPlatformIDs(MOST, platforms, NULL);
    for (size_t i = 0; i == 0 || (i < MOST && platforms[i]); i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST, devices, NULL) != CL_SUCCESS)
            exit(EXIT_FAILURE);
}

/* Callgrind counts inside this function. The mock takes a device for any kind of object. */
__attribute__((noinline)) static void counted_calls(void *object, bool enqueue, long count)
{
    for (long i = 0; i < count && !enqueue; i++)
        clSetKernelArg(object, 0, 0, NULL);
    for (long i = 0; i < count && enqueue; i++)
        clEnqueueNDRangeKernel(object, object, 1, NULL, NULL, NULL, 0, NULL, NULL);
}

static double launches_a_second(cl_device_id device)
{
    enum { LAUNCHES = 100000 };
    const char *source = "kernel void nothing(int n) {}";
    const size_t one = 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "nothing", NULL);
    double start = 0;
    for (cl_int i = -LAUNCHES / 10; i < LAUNCHES; i++) {
        if (i == 0 && clFinish(queue) == CL_SUCCESS)
            start = seconds();
        if (clSetKernelArg(kernel, 0, sizeof i, &i) != CL_SUCCESS ||
            clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL) != CL_SUCCESS)
            exit(EXIT_FAILURE);
    }
    clFinish(queue);
    return LAUNCHES / (seconds() - start);
}

enum { LISTINGS = 200000, MOST_THREADS = 64 };

static void *list_again(void *platform)
{
    cl_device_id device;
    for (int i = 0; i < LISTINGS; i++)
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
            exit(EXIT_FAILURE);
    return NULL;
}

/* The time until all threads are done, over the calls of all. */
static double nanoseconds_a_listing(cl_device_id device, long count)
{
    cl_platform_id platform;
    pthread_t threads[MOST_THREADS];
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    double start = seconds();
    for (long i = 0; i < count; i++)
        if (i == MOST_THREADS || pthread_create(&threads[i], NULL, list_again, platform) != 0)
            exit(EXIT_FAILURE);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return (seconds() - start) * 1e9 / LISTINGS / (double)count;
}

int main(int count, char **arguments)
{
    Dl_info loader;
    if (count != 3 || !dladdr(dlsym(RTLD_NEXT, "clGetPlatformIDs"), &loader))
        return EXIT_FAILURE;
    puts(loader.dli_fname);
    if (strcmp(arguments[1], "first") == 0) {
        first_device(arguments[2]);
    } else if (strcmp(arguments[1], "all") == 0) {
        list_all();
    } else if (strcmp(arguments[1], "launch") == 0) {
        printf("%f\n", launches_a_second(first_device(arguments[2])));
    } else if (strcmp(arguments[1], "list") == 0) {
        printf("%f\n",
               nanoseconds_a_listing(first_device("Portable"), strtol(arguments[2], NULL, 10)));
    } else {
        cl_device_id device = first_device("");
        long calls = strtol(arguments[2], NULL, 10);
        double start = seconds();
        counted_calls(device, strcmp(arguments[1], "enqueue") == 0, calls);
        printf("%f\n", (seconds() - start) * 1e9 / (double)calls);
    }
    return EXIT_SUCCESS;
}
