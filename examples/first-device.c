/* An ordinary OpenCL program that knows nothing of clshim. It takes the first device of the first
 * platform, squares some numbers on it, and checks them. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1024 };

static void check(cl_int status, const char *step)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", step, (int)status);
        exit(EXIT_FAILURE);
    }
}

static void square(cl_device_id device, cl_uint *numbers)
{
    const char *source =
        "kernel void square(global uint *n) { size_t i = get_global_id(0); n[i] *= n[i]; }";
    const size_t count = COUNT;
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "square", &status);
    check(status, "clCreateKernel");
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof *numbers, numbers, &status);
    check(status, "clCreateBuffer");

    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *numbers, numbers, 0, NULL,
                              NULL),
          "clEnqueueReadBuffer");

    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char platform_name[256], device_name[256];
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL),
          "clGetPlatformInfo");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL),
          "clGetDeviceInfo");

    cl_uint numbers[COUNT];
    for (cl_uint i = 0; i < COUNT; i++)
        numbers[i] = i;
    square(device, numbers);
    unsigned correct = 0;
    for (cl_uint i = 0; i < COUNT; i++)
        correct += numbers[i] == i * i;
    printf("%u of %d squares correct on %s: %s\n", correct, COUNT, platform_name, device_name);
    return correct == COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
