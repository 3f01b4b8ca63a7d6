/* Where messages go: to the user's log, and to the transcript of `clshim-run --explain`. */
#pragma once

#include "base/log.h"
#include "base/machine.h"

/* This variable names the transcript. It is private to a release, and so is the file's format: each
 * line holds the process's id, its name, the tag's name and the row, with tabs between them. */
#define TRANSCRIPT_VARIABLE "CLSHIM_TRANSCRIPT"

/* Makes the log ready for use, once the settings have given it the user's level and file. Messages
 * then go to stderr or to that file, and warnings go to both. A privileged process writes no
 * transcript, since the variable would let any user append to any file. */
void log_connect(struct arena *arena, struct log *log, enum privilege privilege);
