/* The OpenCL API, one row per dispatch slot, in slot order. Define CL_FUNCTION and include this.
 *
 *   CL_FUNCTION(name, export, route, failure, result type, parameter types...)
 *
 * export   its ELF symbol version, or HIDDEN
 * route    OBJECT    the first argument is an object, and its driver gets the call
 *          PLATFORM  likewise, and NULL stands for the default platform
 *          LOADER    the loader implements it, in src/entry/
 *          NOTHING   it has no arguments
 * failure  CODE      an error is the result
 *          ERRCODE   the result is NULL, and the error goes where the last argument points
 *          NIL       the result is NULL
 *          SILENT    it cannot report an error
 *
 * Direct3D's types are spelled as the pointers and integers that they are, so that one table
 * serves every system. */

// clang-format off

/* OpenCL 1.0 */
CL_FUNCTION(clGetPlatformIDs, V1_0, LOADER, CODE, cl_int, cl_uint, cl_platform_id *, cl_uint *)
CL_FUNCTION(clGetPlatformInfo, V1_0, PLATFORM, CODE, cl_int, cl_platform_id, cl_platform_info,
    size_t, void *, size_t *)
CL_FUNCTION(clGetDeviceIDs, V1_0, LOADER, CODE, cl_int, cl_platform_id, cl_device_type, cl_uint,
    cl_device_id *, cl_uint *)
CL_FUNCTION(clGetDeviceInfo, V1_0, OBJECT, CODE, cl_int, cl_device_id, cl_device_info, size_t,
    void *, size_t *)
CL_FUNCTION(clCreateContext, V1_0, LOADER, ERRCODE, cl_context, const cl_context_properties *,
    cl_uint, const cl_device_id *, context_callback, void *, cl_int *)
CL_FUNCTION(clCreateContextFromType, V1_0, LOADER, ERRCODE, cl_context,
    const cl_context_properties *, cl_device_type, context_callback, void *, cl_int *)
CL_FUNCTION(clRetainContext, V1_0, OBJECT, CODE, cl_int, cl_context)
CL_FUNCTION(clReleaseContext, V1_0, OBJECT, CODE, cl_int, cl_context)
CL_FUNCTION(clGetContextInfo, V1_0, OBJECT, CODE, cl_int, cl_context, cl_context_info, size_t,
    void *, size_t *)
CL_FUNCTION(clCreateCommandQueue, V1_0, OBJECT, ERRCODE, cl_command_queue, cl_context, cl_device_id,
    cl_command_queue_properties, cl_int *)
CL_FUNCTION(clRetainCommandQueue, V1_0, OBJECT, CODE, cl_int, cl_command_queue)
CL_FUNCTION(clReleaseCommandQueue, V1_0, OBJECT, CODE, cl_int, cl_command_queue)
CL_FUNCTION(clGetCommandQueueInfo, V1_0, OBJECT, CODE, cl_int, cl_command_queue,
    cl_command_queue_info, size_t, void *, size_t *)
CL_FUNCTION(clSetCommandQueueProperty, V1_0, OBJECT, CODE, cl_int, cl_command_queue,
    cl_command_queue_properties, cl_bool, cl_command_queue_properties *)
CL_FUNCTION(clCreateBuffer, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags, size_t, void *,
    cl_int *)
CL_FUNCTION(clCreateImage2D, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    const cl_image_format *, size_t, size_t, size_t, void *, cl_int *)
CL_FUNCTION(clCreateImage3D, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    const cl_image_format *, size_t, size_t, size_t, size_t, size_t, void *, cl_int *)
CL_FUNCTION(clRetainMemObject, V1_0, OBJECT, CODE, cl_int, cl_mem)
CL_FUNCTION(clReleaseMemObject, V1_0, OBJECT, CODE, cl_int, cl_mem)
CL_FUNCTION(clGetSupportedImageFormats, V1_0, OBJECT, CODE, cl_int, cl_context, cl_mem_flags,
    cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *)
CL_FUNCTION(clGetMemObjectInfo, V1_0, OBJECT, CODE, cl_int, cl_mem, cl_mem_info, size_t, void *,
    size_t *)
CL_FUNCTION(clGetImageInfo, V1_0, OBJECT, CODE, cl_int, cl_mem, cl_image_info, size_t, void *,
    size_t *)
CL_FUNCTION(clCreateSampler, V1_0, OBJECT, ERRCODE, cl_sampler, cl_context, cl_bool,
    cl_addressing_mode, cl_filter_mode, cl_int *)
CL_FUNCTION(clRetainSampler, V1_0, OBJECT, CODE, cl_int, cl_sampler)
CL_FUNCTION(clReleaseSampler, V1_0, OBJECT, CODE, cl_int, cl_sampler)
CL_FUNCTION(clGetSamplerInfo, V1_0, OBJECT, CODE, cl_int, cl_sampler, cl_sampler_info, size_t,
    void *, size_t *)
CL_FUNCTION(clCreateProgramWithSource, V1_0, OBJECT, ERRCODE, cl_program, cl_context, cl_uint,
    const char **, const size_t *, cl_int *)
CL_FUNCTION(clCreateProgramWithBinary, V1_0, OBJECT, ERRCODE, cl_program, cl_context, cl_uint,
    const cl_device_id *, const size_t *, const unsigned char **, cl_int *, cl_int *)
CL_FUNCTION(clRetainProgram, V1_0, OBJECT, CODE, cl_int, cl_program)
CL_FUNCTION(clReleaseProgram, V1_0, OBJECT, CODE, cl_int, cl_program)
CL_FUNCTION(clBuildProgram, V1_0, OBJECT, CODE, cl_int, cl_program, cl_uint, const cl_device_id *,
    const char *, program_callback, void *)
CL_FUNCTION(clUnloadCompiler, V1_0, NOTHING, CODE, cl_int, void)
CL_FUNCTION(clGetProgramInfo, V1_0, OBJECT, CODE, cl_int, cl_program, cl_program_info, size_t,
    void *, size_t *)
CL_FUNCTION(clGetProgramBuildInfo, V1_0, OBJECT, CODE, cl_int, cl_program, cl_device_id,
    cl_program_build_info, size_t, void *, size_t *)
CL_FUNCTION(clCreateKernel, V1_0, OBJECT, ERRCODE, cl_kernel, cl_program, const char *, cl_int *)
CL_FUNCTION(clCreateKernelsInProgram, V1_0, OBJECT, CODE, cl_int, cl_program, cl_uint, cl_kernel *,
    cl_uint *)
CL_FUNCTION(clRetainKernel, V1_0, OBJECT, CODE, cl_int, cl_kernel)
CL_FUNCTION(clReleaseKernel, V1_0, OBJECT, CODE, cl_int, cl_kernel)
CL_FUNCTION(clSetKernelArg, V1_0, OBJECT, CODE, cl_int, cl_kernel, cl_uint, size_t, const void *)
CL_FUNCTION(clGetKernelInfo, V1_0, OBJECT, CODE, cl_int, cl_kernel, cl_kernel_info, size_t, void *,
    size_t *)
CL_FUNCTION(clGetKernelWorkGroupInfo, V1_0, OBJECT, CODE, cl_int, cl_kernel, cl_device_id,
    cl_kernel_work_group_info, size_t, void *, size_t *)
CL_FUNCTION(clWaitForEvents, V1_0, LOADER, CODE, cl_int, cl_uint, const cl_event *)
CL_FUNCTION(clGetEventInfo, V1_0, OBJECT, CODE, cl_int, cl_event, cl_event_info, size_t, void *,
    size_t *)
CL_FUNCTION(clRetainEvent, V1_0, OBJECT, CODE, cl_int, cl_event)
CL_FUNCTION(clReleaseEvent, V1_0, OBJECT, CODE, cl_int, cl_event)
CL_FUNCTION(clGetEventProfilingInfo, V1_0, OBJECT, CODE, cl_int, cl_event, cl_profiling_info,
    size_t, void *, size_t *)
CL_FUNCTION(clFlush, V1_0, OBJECT, CODE, cl_int, cl_command_queue)
CL_FUNCTION(clFinish, V1_0, OBJECT, CODE, cl_int, cl_command_queue)
CL_FUNCTION(clEnqueueReadBuffer, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_bool,
    size_t, size_t, void *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueWriteBuffer, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_bool,
    size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueCopyBuffer, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_mem,
    size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueReadImage, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_bool,
    const size_t *, const size_t *, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueWriteImage, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_bool,
    const size_t *, const size_t *, size_t, size_t, const void *, cl_uint, const cl_event *,
    cl_event *)
CL_FUNCTION(clEnqueueCopyImage, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_mem,
    const size_t *, const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueCopyImageToBuffer, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem,
    cl_mem, const size_t *, const size_t *, size_t, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueCopyBufferToImage, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem,
    cl_mem, size_t, const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueMapBuffer, V1_0, OBJECT, ERRCODE, void *, cl_command_queue, cl_mem, cl_bool,
    cl_map_flags, size_t, size_t, cl_uint, const cl_event *, cl_event *, cl_int *)
CL_FUNCTION(clEnqueueMapImage, V1_0, OBJECT, ERRCODE, void *, cl_command_queue, cl_mem, cl_bool,
    cl_map_flags, const size_t *, const size_t *, size_t *, size_t *, cl_uint, const cl_event *,
    cl_event *, cl_int *)
CL_FUNCTION(clEnqueueUnmapMemObject, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, void *,
    cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueNDRangeKernel, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_kernel,
    cl_uint, const size_t *, const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueTask, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_kernel, cl_uint,
    const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueNativeKernel, V1_0, OBJECT, CODE, cl_int, cl_command_queue, native_kernel,
    void *, size_t, cl_uint, const cl_mem *, const void **, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueMarker, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_event *)
CL_FUNCTION(clEnqueueWaitForEvents, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_event *)
CL_FUNCTION(clEnqueueBarrier, V1_0, OBJECT, CODE, cl_int, cl_command_queue)
CL_FUNCTION(clGetExtensionFunctionAddress, V1_0, LOADER, NIL, void *, const char *)

/* cl_khr_gl_sharing */
CL_FUNCTION(clCreateFromGLBuffer, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    cl_GLuint, cl_int *)
CL_FUNCTION(clCreateFromGLTexture2D, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CL_FUNCTION(clCreateFromGLTexture3D, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CL_FUNCTION(clCreateFromGLRenderbuffer, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    cl_GLuint, cl_int *)
CL_FUNCTION(clGetGLObjectInfo, V1_0, OBJECT, CODE, cl_int, cl_mem, cl_gl_object_type *, cl_GLuint *)
CL_FUNCTION(clGetGLTextureInfo, V1_0, OBJECT, CODE, cl_int, cl_mem, cl_gl_texture_info, size_t,
    void *, size_t *)
CL_FUNCTION(clEnqueueAcquireGLObjects, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueReleaseGLObjects, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clGetGLContextInfoKHR, V1_0, LOADER, CODE, cl_int, const cl_context_properties *,
    cl_gl_context_info, size_t, void *, size_t *)

/* cl_khr_d3d10_sharing */
CL_FUNCTION(clGetDeviceIDsFromD3D10KHR, HIDDEN, LOADER, CODE, cl_int, cl_platform_id, cl_uint,
    void *, cl_uint, cl_uint, cl_device_id *, cl_uint *)
CL_FUNCTION(clCreateFromD3D10BufferKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    void *, cl_int *)
CL_FUNCTION(clCreateFromD3D10Texture2DKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context,
    cl_mem_flags, void *, cl_uint, cl_int *)
CL_FUNCTION(clCreateFromD3D10Texture3DKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context,
    cl_mem_flags, void *, cl_uint, cl_int *)
CL_FUNCTION(clEnqueueAcquireD3D10ObjectsKHR, HIDDEN, OBJECT, CODE, cl_int, cl_command_queue,
    cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueReleaseD3D10ObjectsKHR, HIDDEN, OBJECT, CODE, cl_int, cl_command_queue,
    cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)

/* OpenCL 1.1 */
CL_FUNCTION(clSetEventCallback, V1_1, OBJECT, CODE, cl_int, cl_event, cl_int, event_callback,
    void *)
CL_FUNCTION(clCreateSubBuffer, V1_1, OBJECT, ERRCODE, cl_mem, cl_mem, cl_mem_flags,
    cl_buffer_create_type, const void *, cl_int *)
CL_FUNCTION(clSetMemObjectDestructorCallback, V1_1, OBJECT, CODE, cl_int, cl_mem, mem_destructor,
    void *)
CL_FUNCTION(clCreateUserEvent, V1_1, OBJECT, ERRCODE, cl_event, cl_context, cl_int *)
CL_FUNCTION(clSetUserEventStatus, V1_1, OBJECT, CODE, cl_int, cl_event, cl_int)
CL_FUNCTION(clEnqueueReadBufferRect, V1_1, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_bool,
    const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t, void *, cl_uint,
    const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueWriteBufferRect, V1_1, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_bool,
    const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t, const void *,
    cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueCopyBufferRect, V1_1, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, cl_mem,
    const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t, cl_uint,
    const cl_event *, cl_event *)

/* cl_ext_device_fission, cl_khr_gl_event */
CL_FUNCTION(clCreateSubDevicesEXT, V1_1, OBJECT, CODE, cl_int, cl_device_id,
    const cl_device_partition_property_ext *, cl_uint, cl_device_id *, cl_uint *)
CL_FUNCTION(clRetainDeviceEXT, V1_1, OBJECT, CODE, cl_int, cl_device_id)
CL_FUNCTION(clReleaseDeviceEXT, V1_1, OBJECT, CODE, cl_int, cl_device_id)
CL_FUNCTION(clCreateEventFromGLsyncKHR, V1_1, OBJECT, ERRCODE, cl_event, cl_context, cl_GLsync,
    cl_int *)

/* OpenCL 1.2 */
CL_FUNCTION(clCreateSubDevices, V1_2, OBJECT, CODE, cl_int, cl_device_id,
    const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *)
CL_FUNCTION(clRetainDevice, V1_2, OBJECT, CODE, cl_int, cl_device_id)
CL_FUNCTION(clReleaseDevice, V1_2, OBJECT, CODE, cl_int, cl_device_id)
CL_FUNCTION(clCreateImage, V1_2, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    const cl_image_format *, const cl_image_desc *, void *, cl_int *)
CL_FUNCTION(clCreateProgramWithBuiltInKernels, V1_2, OBJECT, ERRCODE, cl_program, cl_context,
    cl_uint, const cl_device_id *, const char *, cl_int *)
CL_FUNCTION(clCompileProgram, V1_2, OBJECT, CODE, cl_int, cl_program, cl_uint, const cl_device_id *,
    const char *, cl_uint, const cl_program *, const char **, program_callback, void *)
CL_FUNCTION(clLinkProgram, V1_2, OBJECT, ERRCODE, cl_program, cl_context, cl_uint,
    const cl_device_id *, const char *, cl_uint, const cl_program *, program_callback, void *,
    cl_int *)
CL_FUNCTION(clUnloadPlatformCompiler, V1_2, PLATFORM, CODE, cl_int, cl_platform_id)
CL_FUNCTION(clGetKernelArgInfo, V1_2, OBJECT, CODE, cl_int, cl_kernel, cl_uint, cl_kernel_arg_info,
    size_t, void *, size_t *)
CL_FUNCTION(clEnqueueFillBuffer, V1_2, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, const void *,
    size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueFillImage, V1_2, OBJECT, CODE, cl_int, cl_command_queue, cl_mem, const void *,
    const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueMigrateMemObjects, V1_2, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_mem *, cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueMarkerWithWaitList, V1_2, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueBarrierWithWaitList, V1_2, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_event *, cl_event *)
CL_FUNCTION(clGetExtensionFunctionAddressForPlatform, V1_2, LOADER, NIL, void *, cl_platform_id,
    const char *)
CL_FUNCTION(clCreateFromGLTexture, V1_2, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    cl_GLenum, cl_GLint, cl_GLuint, cl_int *)

/* cl_khr_d3d11_sharing, cl_khr_dx9_media_sharing */
CL_FUNCTION(clGetDeviceIDsFromD3D11KHR, HIDDEN, LOADER, CODE, cl_int, cl_platform_id, cl_uint,
    void *, cl_uint, cl_uint, cl_device_id *, cl_uint *)
CL_FUNCTION(clCreateFromD3D11BufferKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags,
    void *, cl_int *)
CL_FUNCTION(clCreateFromD3D11Texture2DKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context,
    cl_mem_flags, void *, cl_uint, cl_int *)
CL_FUNCTION(clCreateFromD3D11Texture3DKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context,
    cl_mem_flags, void *, cl_uint, cl_int *)
CL_FUNCTION(clCreateFromDX9MediaSurfaceKHR, HIDDEN, OBJECT, ERRCODE, cl_mem, cl_context,
    cl_mem_flags, cl_uint, void *, cl_uint, cl_int *)
CL_FUNCTION(clEnqueueAcquireD3D11ObjectsKHR, HIDDEN, OBJECT, CODE, cl_int, cl_command_queue,
    cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueReleaseD3D11ObjectsKHR, HIDDEN, OBJECT, CODE, cl_int, cl_command_queue,
    cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clGetDeviceIDsFromDX9MediaAdapterKHR, HIDDEN, LOADER, CODE, cl_int, cl_platform_id,
    cl_uint, cl_uint *, void *, cl_uint, cl_uint, cl_device_id *, cl_uint *)
CL_FUNCTION(clEnqueueAcquireDX9MediaSurfacesKHR, HIDDEN, OBJECT, CODE, cl_int, cl_command_queue,
    cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueReleaseDX9MediaSurfacesKHR, HIDDEN, OBJECT, CODE, cl_int, cl_command_queue,
    cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)

/* cl_khr_egl_image, cl_khr_egl_event */
CL_FUNCTION(clCreateFromEGLImageKHR, V1_0, OBJECT, ERRCODE, cl_mem, cl_context, CLeglDisplayKHR,
    CLeglImageKHR, cl_mem_flags, const cl_egl_image_properties_khr *, cl_int *)
CL_FUNCTION(clEnqueueAcquireEGLObjectsKHR, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueReleaseEGLObjectsKHR, V1_0, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const cl_mem *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clCreateEventFromEGLSyncKHR, V1_0, OBJECT, ERRCODE, cl_event, cl_context, CLeglSyncKHR,
    CLeglDisplayKHR, cl_int *)

/* OpenCL 2.0, cl_khr_subgroups */
CL_FUNCTION(clCreateCommandQueueWithProperties, V2_0, OBJECT, ERRCODE, cl_command_queue, cl_context,
    cl_device_id, const cl_queue_properties *, cl_int *)
CL_FUNCTION(clCreatePipe, V2_0, OBJECT, ERRCODE, cl_mem, cl_context, cl_mem_flags, cl_uint, cl_uint,
    const cl_pipe_properties *, cl_int *)
CL_FUNCTION(clGetPipeInfo, V2_0, OBJECT, CODE, cl_int, cl_mem, cl_pipe_info, size_t, void *,
    size_t *)
CL_FUNCTION(clSVMAlloc, V2_0, OBJECT, NIL, void *, cl_context, cl_svm_mem_flags, size_t, cl_uint)
CL_FUNCTION(clSVMFree, V2_0, OBJECT, SILENT, void, cl_context, void *)
CL_FUNCTION(clEnqueueSVMFree, V2_0, OBJECT, CODE, cl_int, cl_command_queue, cl_uint, void **,
    svm_free_callback, void *, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueSVMMemcpy, V2_0, OBJECT, CODE, cl_int, cl_command_queue, cl_bool, void *,
    const void *, size_t, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueSVMMemFill, V2_0, OBJECT, CODE, cl_int, cl_command_queue, void *, const void *,
    size_t, size_t, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueSVMMap, V2_0, OBJECT, CODE, cl_int, cl_command_queue, cl_bool, cl_map_flags,
    void *, size_t, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clEnqueueSVMUnmap, V2_0, OBJECT, CODE, cl_int, cl_command_queue, void *, cl_uint,
    const cl_event *, cl_event *)
CL_FUNCTION(clCreateSamplerWithProperties, V2_0, OBJECT, ERRCODE, cl_sampler, cl_context,
    const cl_sampler_properties *, cl_int *)
CL_FUNCTION(clSetKernelArgSVMPointer, V2_0, OBJECT, CODE, cl_int, cl_kernel, cl_uint, const void *)
CL_FUNCTION(clSetKernelExecInfo, V2_0, OBJECT, CODE, cl_int, cl_kernel, cl_kernel_exec_info, size_t,
    const void *)
CL_FUNCTION(clGetKernelSubGroupInfoKHR, V2_0, OBJECT, CODE, cl_int, cl_kernel, cl_device_id,
    cl_kernel_sub_group_info, size_t, const void *, size_t, void *, size_t *)

/* OpenCL 2.1 */
CL_FUNCTION(clCloneKernel, V2_1, OBJECT, ERRCODE, cl_kernel, cl_kernel, cl_int *)
CL_FUNCTION(clCreateProgramWithIL, V2_1, OBJECT, ERRCODE, cl_program, cl_context, const void *,
    size_t, cl_int *)
CL_FUNCTION(clEnqueueSVMMigrateMem, V2_1, OBJECT, CODE, cl_int, cl_command_queue, cl_uint,
    const void **, const size_t *, cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *)
CL_FUNCTION(clGetDeviceAndHostTimer, V2_1, OBJECT, CODE, cl_int, cl_device_id, cl_ulong *,
    cl_ulong *)
CL_FUNCTION(clGetHostTimer, V2_1, OBJECT, CODE, cl_int, cl_device_id, cl_ulong *)
CL_FUNCTION(clGetKernelSubGroupInfo, V2_1, OBJECT, CODE, cl_int, cl_kernel, cl_device_id,
    cl_kernel_sub_group_info, size_t, const void *, size_t, void *, size_t *)
CL_FUNCTION(clSetDefaultDeviceCommandQueue, V2_1, OBJECT, CODE, cl_int, cl_context, cl_device_id,
    cl_command_queue)

/* OpenCL 2.2 */
CL_FUNCTION(clSetProgramReleaseCallback, V2_2, OBJECT, CODE, cl_int, cl_program, program_callback,
    void *)
CL_FUNCTION(clSetProgramSpecializationConstant, V2_2, OBJECT, CODE, cl_int, cl_program, cl_uint,
    size_t, const void *)

/* OpenCL 3.0 */
CL_FUNCTION(clCreateBufferWithProperties, V3_0, OBJECT, ERRCODE, cl_mem, cl_context,
    const cl_mem_properties *, cl_mem_flags, size_t, void *, cl_int *)
CL_FUNCTION(clCreateImageWithProperties, V3_0, OBJECT, ERRCODE, cl_mem, cl_context,
    const cl_mem_properties *, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *,
    cl_int *)
CL_FUNCTION(clSetContextDestructorCallback, V3_0, OBJECT, CODE, cl_int, cl_context,
    context_destructor, void *)

/* OpenCL 3.1 */
CL_FUNCTION(clGetKernelSuggestedLocalWorkSize, V3_1, OBJECT, CODE, cl_int, cl_command_queue,
    cl_kernel, cl_uint, const size_t *, const size_t *, size_t *)

#undef CL_FUNCTION
