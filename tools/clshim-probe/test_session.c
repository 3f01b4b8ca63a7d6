#include "clshim-probe/test_session.h"

#include "clshim-probe/channel.h"

#include <stdlib.h>
#include <string.h>

/* Calls an OpenCL function that returns an object, and whose last parameter receives the status. */
#define CREATE(object, session, name, ...)                                                         \
    do {                                                                                           \
        cl_int status = CL_SUCCESS;                                                                \
        (object) = SESSION_FUNCTION(session, name)(__VA_ARGS__, &status);                          \
        session_check(session, SLOT_##name, status);                                               \
        if (!(object))                                                                             \
            session_fail(session, TEST_FAILED, #name " returned nothing");                         \
    } while (0)

void session_fail(const struct test_session *session, enum test_status status, const char *reason)
{
    struct buffer body = {0};
    buffer_add(session->arena, &body, &(struct test_reply){.status = status},
               sizeof(struct test_reply));
    buffer_add(session->arena, &body, reason, strlen(reason));
    channel_send_body(body.bytes, body.size);
    channel_finish();
    exit(EXIT_SUCCESS);
}

const union cl_table *session_table(const struct test_session *session, enum slot slot)
{
    if (!session->query.calls->slots[slot])
        session_fail(session, TEST_FAILED,
                     text_format(session->arena, "the driver has no %s", slot_names[slot]));
    return session->query.calls;
}

void session_check(const struct test_session *session, enum slot slot, cl_int status)
{
    if (status != CL_SUCCESS)
        session_fail(session, status == CL_COMPILER_NOT_AVAILABLE ? TEST_NO_COMPILER : TEST_FAILED,
                     text_format(session->arena, "%s returned %d", slot_names[slot], (int)status));
}

void session_begin(struct test_session *session)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)session->query.platform, 0};
    channel_enter_stage("making a context");
    CREATE(session->context, session, clCreateContext, properties, 1, &session->query.device, NULL,
           NULL);
    channel_enter_stage("making a queue");
    CREATE(session->queue, session, clCreateCommandQueue, session->context, session->query.device,
           0);
}

/* Returns the first line of the build log that names an error, or else its first line. */
static const char *build_error(const struct test_session *session)
{
    enum { LOG_SIZE = 1 << 20 };
    char *log = arena_alloc(session->arena, LOG_SIZE + 1, 1);
    if (session->query.calls->clGetProgramBuildInfo)
        session->query.calls->clGetProgramBuildInfo(session->program, session->query.device,
                                                    CL_PROGRAM_BUILD_LOG, LOG_SIZE, log, NULL);
    string_list lines = text_split(session->arena, log, "\n");
    FOR_EACH (line, lines)
        if (strstr(*line, "error"))
            return *line;
    return lines.count ? lines.items[0] : "the build failed, and left no log";
}

void session_build(struct test_session *session, const char *source, const char *options)
{
    struct query *query = &session->query;
    channel_enter_stage("building the kernels");
    if (!query_number(query, CL_DEVICE_COMPILER_AVAILABLE) && query->status == CL_SUCCESS)
        session_fail(session, TEST_NO_COMPILER, "the device has no compiler");
    CREATE(session->program, session, clCreateProgramWithSource, session->context, 1, &source,
           NULL);
    cl_int built = SESSION_FUNCTION(session, clBuildProgram)(session->program, 1, &query->device,
                                                             options, NULL, NULL);
    if (built == CL_BUILD_PROGRAM_FAILURE)
        session_fail(session, TEST_FAILED,
                     text_format(session->arena, "%.300s", build_error(session)));
    session_check(session, SLOT_clBuildProgram, built);
}

cl_kernel session_kernel(struct test_session *session, const char *name)
{
    cl_kernel kernel;
    CREATE(kernel, session, clCreateKernel, session->program, name);
    return *LIST_ADD(session->arena, session->kernels) = kernel;
}

cl_mem session_buffer(struct test_session *session, size_t size)
{
    cl_mem buffer;
    CREATE(buffer, session, clCreateBuffer, session->context, CL_MEM_READ_WRITE, size, NULL);
    return *LIST_ADD(session->arena, session->buffers) = buffer;
}

void session_end(const struct test_session *session)
{
    channel_enter_stage("releasing its objects");
    FOR_EACH (kernel, session->kernels)
        SESSION_CALL(session, clReleaseKernel, *kernel);
    FOR_EACH (buffer, session->buffers)
        SESSION_CALL(session, clReleaseMemObject, *buffer);
    SESSION_CALL(session, clReleaseProgram, session->program);
    SESSION_CALL(session, clReleaseCommandQueue, session->queue);
    SESSION_CALL(session, clReleaseContext, session->context);
}
