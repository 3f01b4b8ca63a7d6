/* The check of the system's loader is only for Windows. Linux has layer_support.c. */
#include "common/proof.h"

#include "system/tool.h"

int witness_layer(struct arena *arena, const char *layer)
{
    (void)layer;
    return tool_usage_error(arena, "clshim-list", TASK_PROVE " is for Windows");
}
