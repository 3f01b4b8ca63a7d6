"""ctypes_context.py LOADER: makes a context on the first device, through the loader at that path.
Prints the compiler that built this Python, and then the name of the device."""

import ctypes
import platform
import sys

DEVICE_TYPE_ALL, DEVICE_NAME = ctypes.c_uint64(0xFFFFFFFF), 0x102B


def check(status):
    if status:
        sys.exit(f"OpenCL error {status}")


loader = ctypes.WinDLL(sys.argv[1])
first_platform, device, status = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int(-1)
check(loader.clGetPlatformIDs(1, ctypes.byref(first_platform), None))
check(loader.clGetDeviceIDs(first_platform, DEVICE_TYPE_ALL, 1, ctypes.byref(device), None))
loader.clCreateContext(None, 1, ctypes.byref(device), None, None, ctypes.byref(status))
check(status.value)
name = ctypes.create_string_buffer(256)
check(loader.clGetDeviceInfo(device, DEVICE_NAME, ctypes.c_size_t(len(name)), name, None))
print(platform.python_compiler())
print(name.value.decode())
