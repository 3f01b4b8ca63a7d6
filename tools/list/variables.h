/* Which of this process's variables may be shown to a stranger. */
#pragma once

#include "policy/settings.h"

struct variable {
    const char *name, *value;
};

typedef LIST(struct variable) variable_list;

/* By name. */
variable_list all_variables(struct arena *arena);
/* Those that bear on a rule or a driver. `read` names the ones that drivers were seen to read. */
variable_list relevant_variables(struct arena *arena, const struct settings *settings,
                                 string_list read);
/* The value of an `env` line, with "<left out>" for a value that is not known to be harmless. */
const char *publishable_env(struct arena *arena, const char *assignment);
/* Those whose values must not turn up even in a driver's message. */
variable_list secret_variables(struct arena *arena, string_list read);
