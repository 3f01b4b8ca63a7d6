#include "base/log.h"

const char *const log_tag_names[TAG_COUNT] = {
    [TAG_NAMES] = "names",   [TAG_CONFIG] = "config", [TAG_SECTION] = "section",
    [TAG_ENV] = "env",       [TAG_RANK] = "rank",     [TAG_PLATFORM] = "platform",
    [TAG_DEVICE] = "device", [TAG_HIDDEN] = "hidden", [TAG_CONTEXT] = "context",
    [TAG_NOTE] = "note",
};

void log_line(struct arena *arena, const struct log *log, enum log_level level, const char *format,
              ...)
{
    if (level > log->level)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    text = text_printable(arena, text);
    log->write(arena, log, &(struct log_message){level, TAG_NOTE, text, text});
}

void log_fact(struct arena *arena, const struct log *log, enum log_tag tag, const char *sentence,
              const char *row_format, ...)
{
    if (log->level < LOG_INFO)
        return;
    va_list arguments;
    va_start(arguments, row_format);
    const char *row = text_vformat(arena, row_format, arguments);
    va_end(arguments);
    row = text_printable(arena, row);
    log->write(arena, log,
               &(struct log_message){LOG_INFO, tag, text_format(arena, sentence, row), row});
}
