/* The check of the system's loader is only for Windows. Linux has layer_support.c. */
#include "common/layer_check.h"

#include "system/tool.h"

int layer_check_main(struct arena *arena, const char *layer)
{
    (void)layer;
    return tool_usage_error(arena, "clshim-list", TASK_CHECK_LAYER " is for Windows");
}
