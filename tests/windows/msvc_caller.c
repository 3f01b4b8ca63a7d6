/* For MSVC's compiler and linker conventions, with no C library: exits with the number of
 * platforms, or with 99 if the loader is not clshim. */
int __stdcall clGetPlatformIDs(unsigned room, void **platforms, unsigned *count);
void *__stdcall clGetExtensionFunctionAddress(const char *name);
int start(void);

int start(void)
{
    unsigned count = 0;
    clGetPlatformIDs(0, 0, &count);
    return clGetExtensionFunctionAddress("clSelectDevicesCLSHIM") ? (int)count : 99;
}
