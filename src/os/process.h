/* The environment, paths and identity of this process. Every string in the os/ headers is UTF-8. */
#pragma once

#include "base/machine.h"
#include "base/text.h"

extern const char os_list_separator;

enum privilege os_privilege(struct arena *arena);
/* Returns a variable's value, or NULL if it is unset or empty. Copy the value to keep it. This
 * function ignores privilege; settings_variable checks that. */
const char *os_variable(struct arena *arena, const char *name);
/* Returns NAME=value for each variable. */
string_list os_environment(struct arena *arena);
/* Like os_environment, but the dynamic linker's variables have the values with which the process
 * started. The linker uses those, whatever the program has set since. */
string_list os_environment_as_linked(struct arena *arena);
/* Adds each NAME=value to the environment. None of them may be set already. It is safe while
 * another thread reads the environment. */
void os_add_variables(struct arena *arena, string_list variables);
/* Whether the variable is set, even to an empty value. */
bool os_has_variable(struct arena *arena, const char *name);
/* Returns the path of the executable, or NULL if it is unknown. */
const char *os_program_path(struct arena *arena);
/* Returns the path that was given to exec, which may be that of a link or a script, or NULL. */
const char *os_started_path(void);
/* Returns the path of the library that contains this code, or NULL if it is unknown. */
const char *os_own_path(struct arena *arena);
unsigned long os_process_id(void);
/* Returns false for a process that has ended, even if its parent has not yet waited for it. */
bool os_process_is_alive(struct arena *arena, unsigned long id);

void os_write_error(struct arena *arena, const char *line);

/* Reads a monotonic clock. */
uint64_t os_now_ms(void);
void os_sleep_ms(unsigned milliseconds);
