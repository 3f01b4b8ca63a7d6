#include "api/table.h"

#include <CL/cl_icd.h>
#include <stddef.h>

const char *const slot_names[SLOT_COUNT] = {
#define CL_FUNCTION(name, ...) #name,
#include "api/functions.h"
};

/* Checks each row of functions.h against the Khronos table at compile time: its offset, and also
 * its type unless it is a Direct3D function. */
#define SAME_OFFSET(name)                                                                          \
    _Static_assert(offsetof(cl_icd_dispatch, name) == SLOT_##name * sizeof(void *), #name);
#define SAME_TYPE(name)                                                                            \
    SAME_OFFSET(name)                                                                              \
    _Static_assert(_Generic(((cl_icd_dispatch *)0)->name, FUNCTION_TYPE(name) : 1, default : 0),   \
                   #name);
#define CHECK_HIDDEN SAME_OFFSET
#define CHECK_V1_0 SAME_TYPE
#define CHECK_V1_1 SAME_TYPE
#define CHECK_V1_2 SAME_TYPE
#define CHECK_V2_0 SAME_TYPE
#define CHECK_V2_1 SAME_TYPE
#define CHECK_V2_2 SAME_TYPE
#define CHECK_V3_0 SAME_TYPE
#define CHECK_V3_1(name) /* the oldest headers that we build with end at 3.0 */
#define CL_FUNCTION(name, export, ...) CHECK_##export(name)
#include "api/functions.h"
