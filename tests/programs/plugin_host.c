/* plugin_host LIBRARY ROUNDS: opens the loader, lists, and closes it, again and again.
 * Prints "closed" after each round, and at the end what the process has gained since the first
 * tenth. */
#include "common.h"
#include "opened.h"

#include <fcntl.h>
#include <malloc.h>

#ifdef __GLIBC__
static long long heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (long long)heap.uordblks + (long long)heap.hblkhd;
}
#else
#define heap_bytes() 0LL
#endif

static long long open_handles(void)
{
#ifdef _WIN32
    long long count = 0;
    DWORD flags;
    for (uintptr_t handle = 4; handle < 4096; handle += 4)
        count += GetHandleInformation((HANDLE)handle, &flags);
#else
    long long count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
#endif
    return count;
}

static bool list_once(const char *name)
{
    void *loader = open_library(name);
    if (!loader)
        return false;
    require_clshim((icd_get_extension)find_function(loader, "clGetExtensionFunctionAddress"));
    cl_platform_id platform;
    cl_device_id device;
    bool listed = ((FUNCTION_TYPE(clGetPlatformIDs))find_function(loader, "clGetPlatformIDs"))(
                      1, &platform, NULL) == CL_SUCCESS &&
                  ((FUNCTION_TYPE(clGetDeviceIDs))find_function(loader, "clGetDeviceIDs"))(
                      platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS;
    close_library(loader);
    return listed;
}

int main(int count, char **arguments)
{
    /* The C library keeps some memory for itself in the first rounds. */
    long rounds = count == 3 ? strtol(arguments[2], NULL, 10) : 0, settled = rounds / 10;
    long long bytes = 0, handles = 0;
    setvbuf(stdout, NULL, _IONBF, 0);
    for (long round = 0; round < rounds; round++) {
        if (!list_once(arguments[1]))
            return EXIT_FAILURE;
        puts("closed");
        if (round == settled) {
            bytes = heap_bytes();
            handles = open_handles();
        }
    }
    printf("gained %ld bytes, %ld handles\n", (long)(heap_bytes() - bytes),
           (long)(open_handles() - handles));
    return 0;
}
