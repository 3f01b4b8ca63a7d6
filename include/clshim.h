/* clshim's extension: choosing devices with selectors from inside a program, and naming them.
 *
 * Look the functions up at run time, so that the program still runs under other loaders:
 *
 *     clSelectDevicesCLSHIM_fn select = (clSelectDevicesCLSHIM_fn)
 *         clGetExtensionFunctionAddressForPlatform(platform, "clSelectDevicesCLSHIM");
 *     cl_device_id device;
 *     if (select && select("intel-dgfx, gpu", 1, &device, NULL) == CL_SUCCESS)
 *         ...
 */
#ifndef CLSHIM_H
#define CLSHIM_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gets the visible devices of all platforms that match the selectors. They come in the order of the
 * selectors, and best first for each. The last three arguments are as in clGetDeviceIDs.
 *
 * CL_DEVICE_NOT_FOUND    nothing matches
 * CL_INVALID_VALUE       selectors is NULL, malformed or over 4 KiB; devices is given with no
 *                        entries; or devices and num_devices are both NULL
 * CL_OUT_OF_HOST_MEMORY
 */
typedef cl_int(CL_API_CALL *clSelectDevicesCLSHIM_fn)(const char *selectors, cl_uint num_entries,
                                                      cl_device_id *devices, cl_uint *num_devices);

/* A selector that matches this device alone, even after a reboot or an update. */
#define CL_DEVICE_SELECTOR_CLSHIM 1
/* The kind of device: dgfx, igfx, cpu, accelerator or software. */
#define CL_DEVICE_KIND_CLSHIM 2
/* The product name, if it is known. */
#define CL_DEVICE_PRODUCT_CLSHIM 3

/* Gets one of those strings, as clshim-list prints it. The arguments are as in clGetDeviceInfo.
 *
 * CL_INVALID_DEVICE      no platform has listed the device; a sub-device has no answer
 * CL_INVALID_VALUE       name is none of the above, or size is too small
 * CL_OUT_OF_HOST_MEMORY
 */
typedef cl_int(CL_API_CALL *clGetDeviceInfoCLSHIM_fn)(cl_device_id device, cl_uint name,
                                                      size_t size, void *value, size_t *size_ret);

/* The library does not export these names. They are declared for decltype and typeof. */
extern cl_int CL_API_CALL clSelectDevicesCLSHIM(const char *selectors, cl_uint num_entries,
                                                cl_device_id *devices, cl_uint *num_devices);
extern cl_int CL_API_CALL clGetDeviceInfoCLSHIM(cl_device_id device, cl_uint name, size_t size,
                                                void *value, size_t *size_ret);

#ifdef __cplusplus
}
#endif

#endif
