/* Reads what the library has logged for --explain. settings/log_output.h gives the format. */
#pragma once

#include "base/log.h"

struct logged_row {
    enum log_tag tag;
    const char *text;
};

struct logged_process {
    unsigned long id;
    const char *name;
    LIST(struct logged_row) rows; /* A row that was logged again is here only once. */
};

struct transcript {
    LIST(struct logged_process) processes;
    const char *error; /* This says why the file could not be read, or is NULL. */
};

/* Sorts the file's lines by process. The file is missing if no process has logged anything. */
struct transcript transcript_read(struct arena *arena, const char *path);
/* Returns the latest process with that id, or NULL. */
struct logged_process *transcript_find(const struct transcript *transcript, unsigned long id);
