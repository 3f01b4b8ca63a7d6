// A program on the Khronos C++ bindings: the first platform, its device split up, and a checked
// kernel on one part. The bindings keep a default context, which they release after main returns.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <iostream>
#include <numeric>

static int run()
{
    std::vector<cl::Platform> platforms;
    std::vector<cl::Device> devices, parts;
    cl::Platform::get(&platforms);
    platforms.front().getDevices(CL_DEVICE_TYPE_ALL, &devices);
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    devices.front().createSubDevices(equally, &parts);
    cl::Context::getDefault();

    cl::Context context(parts.front());
    cl::CommandQueue queue(context, parts.front());
    cl::Program program(context, "kernel void twice(global int *n) { n[get_global_id(0)] *= 2; }",
                        true);
    std::vector<int> numbers(100);
    std::iota(numbers.begin(), numbers.end(), 1);
    cl::Buffer buffer(queue, numbers.begin(), numbers.end(), false);
    cl::KernelFunctor<cl::Buffer>(program, "twice")(cl::EnqueueArgs(queue, numbers.size()), buffer);
    cl::copy(queue, buffer, numbers.begin(), numbers.end());

    std::cout << platforms.front().getInfo<CL_PLATFORM_NAME>() << ": sum "
              << std::accumulate(numbers.begin(), numbers.end(), 0) << '\n';
    return 0;
}

int main()
{
    try {
        return run();
    } catch (const cl::Error &error) {
        std::cerr << error.what() << " failed with " << error.err() << '\n';
        return 1;
    }
}
