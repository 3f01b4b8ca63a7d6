/* This process. Every string that crosses the os/ headers is UTF-8. */
#pragma once

#include "base/machine.h"
#include "base/text.h"

extern const char os_list_separator;

enum privilege os_privilege(struct arena *arena);
/* NULL if unset or empty; copy it to keep it. Heeds no privilege: settings_variable does. */
const char *os_variable(struct arena *arena, const char *name);
/* NAME=value for each variable. */
string_list os_environment(struct arena *arena);
/* The same, but with the dynamic linker's variables as they were when the process began. The linker
 * goes by those, whatever the program has since set for its children. */
string_list os_environment_as_linked(struct arena *arena);
/* Adds each NAME=value, none of which is set yet, for this process and its children. Another thread
 * may be reading the environment meanwhile. */
void os_add_variables(struct arena *arena, string_list variables);
/* Whether it is set, even to nothing. */
bool os_has_variable(struct arena *arena, const char *name);
/* The executable; NULL if it cannot be told. */
const char *os_program_path(struct arena *arena);
/* The path that it was started by, which may be a link's or a script's; or NULL. */
const char *os_started_path(void);
/* The library that holds this code; NULL if it cannot be told. */
const char *os_own_path(struct arena *arena);
unsigned long os_process_id(void);
bool os_process_exists(unsigned long id);

void os_write_error(struct arena *arena, const char *line);

/* Since some moment in the past; never jumps. */
uint64_t os_now_ms(void);
void os_sleep_ms(unsigned milliseconds);
