#include "enable/windows/order_change.h"

#include <string.h>

static const char *order_text(struct arena *arena, const struct layer_check *check)
{
    struct buffer text = {0};
    for (size_t i = 0; i < check->platforms.count; i++)
        buffer_format(arena, &text, "    %zu  %s\n", i, check->platforms.items[i]);
    if (check->failure)
        buffer_format(arena, &text, "    a program %s\n", check->failure);
    return text.size ? text.bytes : "    no platform\n";
}

void describe_change(struct arena *arena, struct buffer *text, const struct layer_check *before,
                     const struct layer_check *after, const char *set_option)
{
    const char *old = order_text(arena, before), *new = order_text(arena, after);
    if (strcmp(old, new) == 0)
        buffer_format(arena, text, "  As before:\n%s", new);
    else
        buffer_format(arena, text, "  Before:\n%s  Now:\n%s", old, new);
    if (before->platforms.count && after->platforms.count &&
        strcmp(before->platforms.items[0], after->platforms.items[0]) != 0)
        buffer_format(arena, text,
                      "  The first platform has changed. If a program that shares with Direct3D "
                      "now fails, run\n  `clshim-set%s --app NAME prefer system`.\n",
                      set_option);
}
