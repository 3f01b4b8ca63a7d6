/* The OpenCL objects that a device's test uses. The first failure is sent to the parent, and ends
 * the process. */
#pragma once

#include "api/query.h"
#include "common/test_protocol.h"

struct test_session {
    struct arena *arena;
    struct query query; /* names the device */
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    LIST(cl_kernel) kernels;
    LIST(cl_mem) buffers;
};

_Noreturn void session_fail(const struct test_session *session, enum test_status status,
                            const char *reason);
/* These two functions are only for the macros below. */
const union cl_table *session_table(const struct test_session *session, enum slot slot);
void session_check(const struct test_session *session, enum slot slot, cl_int status);

#define SESSION_FUNCTION(session, name) session_table(session, SLOT_##name)->name
#define SESSION_CALL(session, name, ...)                                                           \
    session_check(session, SLOT_##name, SESSION_FUNCTION(session, name)(__VA_ARGS__))

/* Makes the context and the queue. */
void session_begin(struct test_session *session);
void session_build(struct test_session *session, const char *source, const char *options);
cl_kernel session_kernel(struct test_session *session, const char *name);
cl_mem session_buffer(struct test_session *session, size_t size);
/* Releases all the objects. */
void session_end(const struct test_session *session);
