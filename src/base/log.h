/* The library's messages. settings/log_output.h decides where they go. */
#pragma once

#include "base/text.h"

enum log_level { LOG_OFF, LOG_WARN, LOG_INFO, LOG_DEBUG };

/* What a message is about. `clshim-run --explain` sorts and labels its rows by this. */
enum log_tag {
    TAG_NAMES, /* This is the first message of a process that starts the library. */
    TAG_CONFIG,
    TAG_SECTION,
    TAG_ENV,
    TAG_RANK,
    TAG_PLATFORM,
    TAG_DEVICE,
    TAG_HIDDEN,
    TAG_CONTEXT,
    TAG_NOTE,
    TAG_COUNT
};

/* One word for each tag. */
extern const char *const log_tag_names[TAG_COUNT];

/* Both texts are printable, so they hold no tab and no line break. */
struct log_message {
    enum log_level level;
    enum log_tag tag;
    const char *sentence; /* This is for the user's log. */
    const char *row;      /* This is for --explain, where it follows the tag's name. */
};

struct log {
    /* The most detailed level that has a reader. Test it to skip work that only a message needs. */
    enum log_level level;
    /* The level that the user set. It is lower than `level` only while there is a transcript. */
    enum log_level user_level;
    const char *program;
    const char *file, *transcript; /* Either may be NULL. */
    void (*write)(struct arena *arena, const struct log *log, const struct log_message *message);
};

/* Logs one line, whatever bytes the arguments hold. --explain shows it as a note, unless its level
 * is LOG_DEBUG. */
PRINTF_LIKE(4)
void log_line(struct arena *arena, const struct log *log, enum log_level level, const char *format,
              ...);

/* Logs a fact that has a row of its own in --explain, at LOG_INFO. `sentence` is a format whose one
 * %s stands for the row, as in "config %s is read". */
PRINTF_LIKE(5)
void log_fact(struct arena *arena, const struct log *log, enum log_tag tag, const char *sentence,
              const char *row_format, ...);
