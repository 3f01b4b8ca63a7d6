/* Starts the program. posix/ and windows/ each have their own implementation. */
#pragma once

#include "os/process.h"

/* These statuses mean that the program did not start. They are the ones that env(1) uses. */
enum { EXIT_OWN_FAULT = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Runs the command under clshim, and returns the status with which this tool should exit. The
 * command must be the last words of the tool's own command line. */
int launch(struct arena *arena, string_list command, bool explain);

/* Prints the reason on standard error, and returns the status. */
static inline int fail(struct arena *arena, int status, const char *subject, const char *reason)
{
    os_write_error(
        arena, text_format(arena, "clshim-run: %s: %s\n", text_printable(arena, subject), reason));
    return status;
}
