/* Shares an OpenGL context with the first device of the first platform, as most samples do. Prints
 * OpenGL's renderer, that device, and the status of clCreateContext. With the argument "query" it
 * asks the first platform for the device, and with "type" it makes a context by type. */
#include "api/cl.h"

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return 1;
    EGLContext gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    if (!gl || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl))
        return 2;
    const GLubyte *(*get_string)(GLenum) =
        (const GLubyte *(*)(GLenum))eglGetProcAddress("glGetString");

    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 3;
    cl_context_properties sharing[] = {CL_CONTEXT_PLATFORM,
                                       (cl_context_properties)platform,
                                       CL_GL_CONTEXT_KHR,
                                       (cl_context_properties)gl,
                                       CL_EGL_DISPLAY_KHR,
                                       (cl_context_properties)display,
                                       0};
    cl_int status;
    const char *way = count > 1 ? arguments[1] : "";
    if (strcmp(way, "query") == 0)
        clGetGLContextInfoKHR(sharing, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id),
                              (void *)&device, NULL);
    cl_context context =
        strcmp(way, "type") == 0
            ? clCreateContextFromType(sharing, CL_DEVICE_TYPE_GPU, NULL, NULL, &status)
            : clCreateContext(sharing, 1, &device, NULL, NULL, &status);
    if (context)
        clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void *)&device, NULL);
    char name[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("%s\t%s\t%d\n", (const char *)get_string(GL_RENDERER), name, status);
    return 0;
}
