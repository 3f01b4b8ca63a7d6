/* Explains why processes of the command did not reach clshim. */
#pragma once

#include "run/posix/monitor.h"
#include "run/transcript.h"

/* Returns a sentence for each reason that the program's file or the monitor has shown. */
string_list diagnose_unreached(struct arena *arena, const char *program,
                               const struct transcript *transcript, const struct monitor *monitor);
