#include "list/variables.h"

#include "base/pattern.h"
#include "os/process.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

/* That a driver reads a variable does not make it fit to show: some read HOME, or a token. */
#define RELEVANT_NAMES                                                                                                   \
    "CLSHIM_* OCL_* OPENCL_LAYER* OPENCL_VENDOR_PATH PYOPENCL_* DRI_PRIME __NV_PRIME_* *_VISIBLE_DEVICES CUDA_DEVICE_* " \
    "NVIDIA_DRIVER_CAPABILITIES ZE_* NEO_* RUSTICL_* CLOVER_* GALLIUM_* MESA_* POCL_* OCLGRIND_* CLVK_*"
#define SECRET_NAMES "*KEY* *TOKEN* *SECRET* *PASS* *AUTH* *CREDENTIAL* *LICENSE* *COOKIE*"

static bool matches_any(struct arena *arena, const char *name, const char *patterns)
{
    string_list list = text_split(arena, patterns, " ");
    FOR_EACH (pattern, list)
        if (pattern_matches_all(*pattern, name))
            return true;
    return false;
}

static bool has_relevant_name(struct arena *arena, const char *name)
{
    bool relevant = matches_any(arena, name, RELEVANT_NAMES);
    for (const char *const *start = os_unseen_variables; *start; start++)
        relevant |= nocase_starts_with(name, *start);
    return relevant && !matches_any(arena, name, SECRET_NAMES);
}

/* Intel's driver has hundreds of switches, and their names have nothing in common. */
static bool is_switch(const char *value)
{
    return strlen(value) <= 2 && strspn(value, "-0123456789") == strlen(value);
}

const char *publishable_env(struct arena *arena, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return "<left out>";
    const char *name =
        text_trim(text_format(arena, "%.*s", (int)(equals - assignment), assignment));
    return has_relevant_name(arena, name) || is_switch(equals + 1)
               ? assignment
               : text_format(arena, "%s=<left out>", name);
}

static int by_name(const void *left, const void *right)
{
    const struct variable *a = left, *b = right;
    return strcmp(a->name, b->name);
}

variable_list all_variables(struct arena *arena)
{
    variable_list variables = {0};
    string_list entries = os_environment(arena);
    FOR_EACH (entry, entries) {
        char *name = text_copy(arena, *entry), *value = strchr(name, '=');
        if (!value)
            continue;
        *value++ = '\0';
        *LIST_ADD(arena, variables) = (struct variable){name, value};
    }
    LIST_SORT(variables, by_name);
    return variables;
}

variable_list relevant_variables(struct arena *arena, const struct settings *settings,
                                 string_list read)
{
    variable_list all = all_variables(arena), relevant = {0};
    FOR_EACH (variable, all)
        if (has_relevant_name(arena, variable->name) ||
            (settings->rank_variable && strcmp(variable->name, settings->rank_variable) == 0) ||
            (list_has(read, variable->name) && is_switch(variable->value)))
            *LIST_ADD(arena, relevant) = *variable;
    return relevant;
}

variable_list secret_variables(struct arena *arena, string_list read)
{
    enum { SHORTEST_SECRET = 8 };
    variable_list all = all_variables(arena), secrets = {0};
    FOR_EACH (variable, all) {
        bool is_read = list_has(read, variable->name) && *variable->value != '/';
        if (strlen(variable->value) >= SHORTEST_SECRET &&
            !has_relevant_name(arena, variable->name) &&
            (is_read || matches_any(arena, variable->name, SECRET_NAMES)))
            *LIST_ADD(arena, secrets) = *variable;
    }
    return secrets;
}
