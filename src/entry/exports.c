#include "entry/exports.h"

#include "api/arguments.h"
#include "entry/gate.h"
#include "entry/lifecycle.h"
#include "entry/loader_calls.h"
#include "entry/routes.h"

/* A relaxed load is enough, because any caller got its handle after start-up had set the routes. */
#define ROUTE(name)                                                                                \
    ((FUNCTION_TYPE(name))atomic_load_explicit(&routes[SLOT_##name], memory_order_relaxed))

// clang-format off
#define EXPORT_OBJECT(name, failure, result, ...)                                                  \
    result CL_API_CALL name(PARAMETERS(__VA_ARGS__))                                               \
    {                                                                                              \
        RETURN_##failure ROUTE(name)(ARGUMENTS(__VA_ARGS__));                                      \
    }

#define EXPORT_WITH_VIEW(needs_view, name, failure, result, ...)                                   \
    result CL_API_CALL name(PARAMETERS(__VA_ARGS__))                                               \
    {                                                                                              \
        if (!(needs_view))                                                                         \
            return ROUTE(name)(ARGUMENTS(__VA_ARGS__));                                            \
        gate_enter(lifecycle_step);                                                               \
        result answer = ROUTE(name)(ARGUMENTS(__VA_ARGS__));                                       \
        gate_leave();                                                                              \
        return answer;                                                                             \
    }
// clang-format on

#define EXPORT_PLATFORM(name, failure, result, ...)                                                \
    EXPORT_WITH_VIEW(!FIRST_ARGUMENT(__VA_ARGS__), name, failure, result, __VA_ARGS__)
/* clWaitForEvents skips the gate, since it needs no view and programs call it often. */
#define EXPORT_LOADER(name, ...)                                                                   \
    EXPORT_WITH_VIEW(SLOT_##name != SLOT_clWaitForEvents, name, __VA_ARGS__)
#define EXPORT_NOTHING(name, ...)                                                                  \
    cl_int CL_API_CALL name(void)                                                                  \
    {                                                                                              \
        return ROUTE(name)();                                                                      \
    }
#define CL_FUNCTION(name, export, route, ...) EXPORT_##route(name, __VA_ARGS__)
#include "api/functions.h"
