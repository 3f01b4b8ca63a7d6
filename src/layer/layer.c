/* clshim as an OpenCL layer (cl_loader_layers), for programs that use another loader. It intercepts
 * only the calls that the rules affect, and handles them with the same code as the loader. */
#include "layer/exports.h"

#include "api/arguments.h"
#include "api/info.h"
#include "entry/current.h"
#include "entry/gate.h"
#include "startup/layer_stack.h"
#include "entry/loader_calls.h"
#include "layer/adopt.h"
#include "settings/configure.h"
#include "startup/probing.h"
#include "startup/startup.h"
#include "view/device_set.h"

#include <string.h>

static union cl_table beneath;
static struct arena arena;
static struct startup startup;
/* Whether the layer only forwards calls. It does so if the `layer` setting is off, or if clshim's
 * loader or another copy of the layer is beneath it and applies the rules. */
static atomic_bool passive;

/* The loader has opened the drivers but has not listed their devices, so a probe can still catch a
 * crash there. An elevated process is probed too, since it did not choose to load the layer. */
static void begin_startup(struct arena *own, void *unused)
{
    (void)unused;
    startup_configure(own, &startup, LEAVE_ENV);
    passive = !startup.settings.layer;
    if (passive)
        return;
    adopt_drivers(own, &startup, &beneath);
    startup_protect(own, &startup, ELEVATED);
}

static void continue_startup(struct arena *own, void *unused)
{
    (void)unused;
    current_advance(own, &startup);
}

static void tear_down(void)
{
    if (current_view())
        device_sets_free(current_view());
    current_withdraw(CL_OUT_OF_HOST_MEMORY);
    probing_end(&startup);
    startup = (struct startup){.library_path = NULL};
    arena_free(&arena);
}

/* Start-up runs at the first call, since a loader may not accept calls while it sets up layers. */
static enum startup_progress step(bool first)
{
    if (first) {
        passive = beneath.clGetExtensionFunctionAddress(SELECT_DEVICES) != NULL;
        arena = (struct arena){0};
        current_withdraw(CL_PLATFORM_NOT_FOUND_KHR);
    }
    if (passive || arena_try(&arena, first ? begin_startup : continue_startup, NULL))
        return passive || current_view() ? START_DONE : START_UNFINISHED;
    tear_down();
    return START_FAILED;
}

/* Searches the visible platforms first. If two drivers have one suffix, the loader beneath might
 * ask the hidden one. */
static void *own_clGetExtensionFunctionAddress(const char *name)
{
    void *function = own_extension(name);
    if (!function && name && current_view())
        function = view_function_by_suffix(current_view(), name, true);
    return function ? function : beneath.clGetExtensionFunctionAddress(name);
}

static void *own_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    platform = platform_or_default(platform);
    if (own_extension(name) || !platform)
        return own_extension(name);
    return beneath.clGetExtensionFunctionAddressForPlatform(platform, name);
}

/* Resolves a NULL platform here, because the loader's default platform may be hidden. */
static cl_int own_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                    void *value, size_t *size_ret)
{
    platform = platform_or_default(platform);
    return platform ? beneath.clGetPlatformInfo(platform, name, size, value, size_ret)
                    : CL_INVALID_PLATFORM;
}

static cl_int own_clUnloadPlatformCompiler(cl_platform_id platform)
{
    platform = platform_or_default(platform);
    return platform ? beneath.clUnloadPlatformCompiler(platform) : CL_INVALID_PLATFORM;
}

// clang-format off
#define INTERCEPTED_CALLS(X)                                                                       \
    X(loader, clGetPlatformIDs, cl_int, cl_uint, cl_platform_id *, cl_uint *)                      \
    X(loader, clGetDeviceIDs, cl_int, cl_platform_id, cl_device_type, cl_uint, cl_device_id *,     \
      cl_uint *)                                                                                   \
    X(loader, clCreateContext, cl_context, const cl_context_properties *, cl_uint,                 \
      const cl_device_id *, context_callback, void *, cl_int *)                                    \
    X(loader, clCreateContextFromType, cl_context, const cl_context_properties *, cl_device_type,  \
      context_callback, void *, cl_int *)                                                          \
    X(loader, clGetGLContextInfoKHR, cl_int, const cl_context_properties *, cl_gl_context_info,    \
      size_t, void *, size_t *)                                                                    \
    X(loader, clGetDeviceIDsFromD3D10KHR, cl_int, cl_platform_id, cl_uint, void *, cl_uint,        \
      cl_uint, cl_device_id *, cl_uint *)                                                          \
    X(loader, clGetDeviceIDsFromD3D11KHR, cl_int, cl_platform_id, cl_uint, void *, cl_uint,        \
      cl_uint, cl_device_id *, cl_uint *)                                                          \
    X(loader, clGetDeviceIDsFromDX9MediaAdapterKHR, cl_int, cl_platform_id, cl_uint, cl_uint *,    \
      void *, cl_uint, cl_uint, cl_device_id *, cl_uint *)                                         \
    X(own, clGetPlatformInfo, cl_int, cl_platform_id, cl_platform_info, size_t, void *, size_t *)  \
    X(own, clUnloadPlatformCompiler, cl_int, cl_platform_id)                                       \
    X(own, clGetExtensionFunctionAddress, void *, const char *)                                    \
    X(own, clGetExtensionFunctionAddressForPlatform, void *, cl_platform_id, const char *)

#define DEFINE(prefix, name, result, ...)                                                          \
    static result CL_API_CALL layer_##name(PARAMETERS(__VA_ARGS__))                                \
    {                                                                                              \
        gate_enter(step);                                                                          \
        result answer = passive ? beneath.name(ARGUMENTS(__VA_ARGS__))                             \
                                : prefix##_##name(ARGUMENTS(__VA_ARGS__));                         \
        gate_leave();                                                                              \
        return answer;                                                                             \
    }
INTERCEPTED_CALLS(DEFINE)

#define AS_SLOT(prefix, name, ...) .name = layer_##name,
static const union cl_table layer_calls = {{INTERCEPTED_CALLS(AS_SLOT)}};
// clang-format on

cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_ret)
{
    static const cl_uint version = CL_LAYER_API_VERSION_100;
    if (name == CL_LAYER_API_VERSION)
        return give_info(&version, sizeof version, size, value, size_ret);
    if (name == CL_LAYER_NAME)
        return give_info(OWN_LAYER_NAME, sizeof OWN_LAYER_NAME, size, value, size_ret);
    return CL_INVALID_VALUE;
}

static void log_second_loader(struct arena *scratch, void *unused)
{
    (void)unused;
    struct settings settings = configure(scratch, this_program(scratch), os_own_path(scratch));
    log_line(scratch, &settings.log,
             settings.layer && rules_may_hide(&settings.rules) ? LOG_WARN : LOG_INFO,
             "the rules do not reach this process's second OpenCL loader, since the layer serves "
             "only the first; clshim-run may reach both");
}

static cl_int attach(cl_uint count, const union cl_table *target, cl_uint *count_ret,
                     const union cl_table **calls_ret)
{
    if (count <= SLOT_clGetExtensionFunctionAddressForPlatform || !target || !count_ret ||
        !calls_ret)
        return CL_INVALID_VALUE;
    /* A call does not show which loader it came through, so the layer can serve only one loader. */
    if (beneath.clGetPlatformIDs) {
        arena_try_scratch(log_second_loader, NULL);
        return CL_INVALID_OPERATION;
    }
    *count_ret = count < SLOT_COUNT ? count : SLOT_COUNT;
    memcpy(beneath.slots, target->slots, *count_ret * sizeof(any_function));
    current_forward_to(&beneath);
    *calls_ret = &layer_calls;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint count, const union cl_table *target, cl_uint *count_ret,
                               const union cl_table **calls_ret)
{
    cl_int status = attach(count, target, count_ret, calls_ret);
    /* A loader that uses clInitLayer never shuts its layers down. Keep it loaded, because after
     * being closed and reopened it would count as a second loader. */
    if (status == CL_SUCCESS)
        os_pin_library_holding(__builtin_return_address(0));
    return status;
}

cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const union cl_table *target,
                                             cl_uint *count_ret, const union cl_table **calls_ret,
                                             const cl_ulong *properties)
{
    return properties && *properties ? CL_INVALID_PROPERTY
                                     : attach(count, target, count_ret, calls_ret);
}

static void release_loader(void)
{
    tear_down();
    beneath = (union cl_table){.slots = {NULL}};
}

cl_int CL_API_CALL clDeinitLayer(void)
{
    gate_close(release_loader);
    return CL_SUCCESS;
}
