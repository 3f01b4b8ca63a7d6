/* What every tool needs from the operating system. */
#pragma once

#include "base/text.h"

enum { EXIT_USAGE = 2 };

/* Each tool defines this function. The arguments are UTF-8, and do not include the tool's own
 * name. */
int tool_main(struct arena *arena, string_list arguments);

/* Writes to standard output. Returns false if the text could not all be written. */
bool tool_print(struct arena *arena, const char *text);
/* Whether standard output is a terminal that shows colours. */
bool tool_output_has_colour(void);
/* Whether standard error is a terminal on which a line can be redrawn. */
bool tool_errors_go_to_terminal(void);
/* Sets an environment variable for this process and its children. */
void tool_set_variable(struct arena *arena, const char *name, const char *value);
/* Returns the path of the clshim library that was installed or built with this tool, or NULL. */
const char *tool_library_path(struct arena *arena);

/* Converts the arguments of main() into those of tool_main. */
string_list tool_arguments(struct arena *arena, char **vector);
/* Prints the message on standard error, and returns EXIT_USAGE. */
int tool_usage_error(struct arena *arena, const char *tool, const char *message);
