/* A library that uses the loader from its destructor, and with EARLY set from its constructor too.
 * It does not link the loader, so nothing makes its destructor run before the loader's. */
#include "common.h"

#include <dlfcn.h>

static cl_device_id device;

#define LOADER(name) ((FUNCTION_TYPE(name))function_from(dlsym(RTLD_DEFAULT, #name)))

__attribute__((constructor)) static void begin(void)
{
    if (getenv("EARLY") && LOADER(clGetDeviceIDs) && !getenv("CLSHIM_HIDE"))
        LOADER(clGetDeviceIDs)(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
}

static void print_name(const char *label)
{
    char name[256] = "nothing";
    LOADER(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("%s: %s\n", label, name);
    fflush(stdout);
}

__attribute__((destructor)) static void end(void)
{
    if (!LOADER(clGetDeviceIDs))
        return;
    if (device)
        print_name("old handle");
    device = NULL;
    LOADER(clGetDeviceIDs)(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    print_name("destructor");
}
