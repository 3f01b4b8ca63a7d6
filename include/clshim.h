/* clshim's one extension: choosing devices with selectors from inside a program.
 *
 * The function is fetched, not linked, so that the program still runs under other loaders:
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

/* The visible devices that match, across platforms: in the order of the list, and for each
 * selector best first. The last three arguments are as in clGetDeviceIDs.
 *
 * CL_DEVICE_NOT_FOUND    nothing matches
 * CL_INVALID_VALUE       selectors is NULL, malformed or over 4 KiB; devices is given with no
 *                        entries; or devices and num_devices are both NULL
 * CL_OUT_OF_HOST_MEMORY
 */
typedef cl_int(CL_API_CALL *clSelectDevicesCLSHIM_fn)(const char *selectors, cl_uint num_entries,
                                                      cl_device_id *devices, cl_uint *num_devices);

/* The library does not export this name. It is declared for decltype and typeof. */
extern cl_int CL_API_CALL clSelectDevicesCLSHIM(const char *selectors, cl_uint num_entries,
                                                cl_device_id *devices, cl_uint *num_devices);

#ifdef __cplusplus
}
#endif

#endif
