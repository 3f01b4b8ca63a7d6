#include "common/rule_options.h"

#include "system/tool.h"

static const struct {
    int id;
    const char *option, *variable;
} names[] = {
    {ARGUMENT_PREFER, "--prefer", "CLSHIM_PREFER"},
    {ARGUMENT_ONLY, "--only", "CLSHIM_ONLY"},
    {ARGUMENT_HIDE, "--hide", "CLSHIM_HIDE"},
};

const char *rule_options_take(struct arena *arena, struct rule_options *options,
                              const struct argument *argument)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (argument->id != names[i].id)
            continue;
        const char *list = argument->value;
        if (!list || *list == '-')
            return text_format(arena, "%s needs a list of selectors", names[i].option);
        *LIST_ADD(arena, options->lists[i]) = *list ? list : "none";
        tool_set_variable(arena, names[i].variable, text_join(arena, options->lists[i], ", "));
        return NULL;
    }
    return unknown_option_error(arena, argument);
}
