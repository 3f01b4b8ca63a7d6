/* Includes the Khronos headers, and defines what the headers of 2023 lack. Callback types have our
 * own names, because the Khronos names differ between versions. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#ifndef CL_PLATFORM_UNLOADABLE_KHR
#define CL_PLATFORM_UNLOADABLE_KHR 0x0921
#endif
#ifndef CL_ICDL_OCL_VERSION
#define CL_ICDL_OCL_VERSION 1
#define CL_ICDL_VERSION 2
#define CL_ICDL_NAME 3
#define CL_ICDL_VENDOR 4
#endif
#ifndef CL_LAYER_API_VERSION
#define CL_LAYER_API_VERSION 0x4240
#define CL_LAYER_API_VERSION_100 100
#endif
#ifndef CL_LAYER_NAME
#define CL_LAYER_NAME 0x4241
#endif
#ifndef CL_DEVICE_PCI_BUS_ID_NV
#define CL_DEVICE_PCI_BUS_ID_NV 0x4008
#define CL_DEVICE_PCI_SLOT_ID_NV 0x4009
#define CL_DEVICE_PCI_DOMAIN_ID_NV 0x400A
#endif

/* The tag of cl_khr_icd 2.0, which spells "OPENCL31". A 32-bit driver uses the low half. */
#define ICD2_TAG ((uintptr_t)UINT64_C(0x4F50454E434C3331))

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_destructor)(cl_context, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *mem_destructor)(cl_mem, void *);
typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);
typedef void(CL_CALLBACK *svm_free_callback)(cl_command_queue, cl_uint, void **, void *);

/* The types of the functions that drivers and layers offer outside their dispatch tables. */
union cl_table;
typedef void *(CL_API_CALL *icd_get_extension)(const char *);
typedef cl_int(CL_API_CALL *icd_get_platforms)(cl_uint, cl_platform_id *, cl_uint *);
typedef void *(CL_API_CALL *icd_get_function)(cl_platform_id, const char *);
typedef cl_int(CL_API_CALL *icd_set_dispatch_data)(cl_platform_id, void *);
typedef cl_int(CL_API_CALL *info_function)(cl_uint, size_t, void *, size_t *);
typedef cl_int(CL_API_CALL *layer_init)(cl_uint, const union cl_table *, cl_uint *,
                                        const union cl_table **);
typedef cl_int(CL_API_CALL *layer_init_with_properties)(cl_uint, const union cl_table *, cl_uint *,
                                                        const union cl_table **, const cl_ulong *);
typedef cl_int(CL_API_CALL *layer_deinit)(void);
