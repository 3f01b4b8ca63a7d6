#include "entry/routes.h"

#include "api/arguments.h"
#include "dispatch/tables.h"
#include "entry/loader_calls.h"
#include "entry/current.h"

// clang-format off
#define INVALID(handle) _Generic((handle),                                                         \
    cl_platform_id:   CL_INVALID_PLATFORM,                                                         \
    cl_device_id:     CL_INVALID_DEVICE,                                                           \
    cl_context:       CL_INVALID_CONTEXT,                                                          \
    cl_command_queue: CL_INVALID_COMMAND_QUEUE,                                                    \
    cl_mem:           CL_INVALID_MEM_OBJECT,                                                       \
    cl_sampler:       CL_INVALID_SAMPLER,                                                          \
    cl_program:       CL_INVALID_PROGRAM,                                                          \
    cl_kernel:        CL_INVALID_KERNEL,                                                           \
    cl_event:         CL_INVALID_EVENT)

/* The route for a slot that every driver fills. It checks only for a NULL object. */
#define UNCHECKED(function, table_of, name, failure, result, ...)                                  \
    static result CL_API_CALL function(PARAMETERS(__VA_ARGS__))                                    \
    {                                                                                              \
        if (__builtin_expect(!FIRST_ARGUMENT(__VA_ARGS__), 0))                                     \
            FAIL_##failure(INVALID(FIRST_ARGUMENT(__VA_ARGS__)));                                  \
        RETURN_##failure table_of(FIRST_ARGUMENT(__VA_ARGS__))->name(ARGUMENTS(__VA_ARGS__));      \
    }

#define CHECKED(first_step, name, failure, result, ...)                                            \
    static result CL_API_CALL checked_##name(PARAMETERS(__VA_ARGS__))                              \
    {                                                                                              \
        first_step(FIRST_ARGUMENT(__VA_ARGS__));                                                   \
        if (!FIRST_ARGUMENT(__VA_ARGS__))                                                          \
            FAIL_##failure(INVALID(FIRST_ARGUMENT(__VA_ARGS__)));                                  \
        FUNCTION_TYPE(name) function = DRIVER_FUNCTION(FIRST_ARGUMENT(__VA_ARGS__), name);         \
        if (!function)                                                                             \
            FAIL_##failure(CL_INVALID_OPERATION);                                                  \
        RETURN_##failure function(ARGUMENTS(__VA_ARGS__));                                         \
    }

#define AS_GIVEN(object) (void)0
#define OR_DEFAULT(platform) platform = platform_or_default(platform)
#define DEFINE_OBJECT(name, ...)                                                                   \
    UNCHECKED(icd1_##name, native_table, name, __VA_ARGS__)                                        \
    UNCHECKED(icd2_##name, effective_table, name, __VA_ARGS__)                                     \
    CHECKED(AS_GIVEN, name, __VA_ARGS__)
#define DEFINE_PLATFORM(...) CHECKED(OR_DEFAULT, __VA_ARGS__)
#define DEFINE_LOADER(...)
#define DEFINE_NOTHING(...)
#define CL_FUNCTION(name, export, route, ...) DEFINE_##route(name, __VA_ARGS__)
#include "api/functions.h"

#define CHECKED_OBJECT(name) checked_##name
#define CHECKED_PLATFORM(name) checked_##name
#define CHECKED_LOADER(name) loader_##name
#define CHECKED_NOTHING(name) loader_##name

#define UNCHECKED_OBJECT(name)                                                                     \
    [SLOT_##name] = {(any_function)icd1_##name, (any_function)icd2_##name},
#define UNCHECKED_PLATFORM(name)
#define UNCHECKED_LOADER(name)
#define UNCHECKED_NOTHING(name)
// clang-format on

const union cl_table checked_calls = {{
#define CL_FUNCTION(name, export, route, ...) .name = CHECKED_##route(name),
#include "api/functions.h"
}};

_Atomic(any_function) routes[SLOT_COUNT] = {
#define CL_FUNCTION(name, export, route, ...) (any_function) CHECKED_##route(name),
#include "api/functions.h"
};

static const struct {
    any_function icd1_only, with_icd2;
} unchecked_calls[SLOT_COUNT] = {
#define CL_FUNCTION(name, export, route, ...) UNCHECKED_##route(name)
#include "api/functions.h"
};

void routes_set_through(const union cl_table *calls)
{
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        routes[slot] = calls->slots[slot];
}

void routes_set_direct(void)
{
    bool icd2 = tables_any_icd2();
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        if (unchecked_calls[slot].icd1_only && tables_all_have(slot))
            routes[slot] = icd2 ? unchecked_calls[slot].with_icd2 : unchecked_calls[slot].icd1_only;
}
