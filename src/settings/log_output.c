#include "settings/log_output.h"

#include "os/files.h"
#include "os/process.h"

static void write_for_user(struct arena *arena, const struct log *log,
                           const struct log_message *message)
{
    const char *error = NULL, *text = message->sentence;
    if (log->file)
        error = os_append_to_file(
            arena, log->file,
            text_format(arena, "clshim: %s[%lu]: %s\n", log->program, os_process_id(), text));
    if (error)
        os_write_error(arena, text_format(arena, "clshim: %s (not logged to %s: %s)\n", text,
                                          text_printable(arena, log->file), error));
    else if (!log->file || message->level == LOG_WARN)
        os_write_error(arena, text_format(arena, "clshim: %s\n", text));
}

/* A failure is not reported, because a process may outlive clshim-run, which removes the file. */
static void write_to_transcript(struct arena *arena, const struct log *log,
                                const struct log_message *message)
{
    os_append_to_file(arena, log->transcript,
                      text_format(arena, "%lu\t%s\t%s\t%s\n", os_process_id(), log->program,
                                  log_tag_names[message->tag], message->row));
}

static void write_message(struct arena *arena, const struct log *log,
                          const struct log_message *message)
{
    if (message->level <= log->user_level)
        write_for_user(arena, log, message);
    if (log->transcript && message->level <= LOG_INFO)
        write_to_transcript(arena, log, message);
}

void log_connect(struct arena *arena, struct log *log, enum privilege privilege)
{
    log->write = write_message;
    log->user_level = log->level;
    if (log->file)
        log->file = os_absolute_path(arena, log->file);
    const char *transcript =
        privilege == UNPRIVILEGED ? os_variable(arena, TRANSCRIPT_VARIABLE) : NULL;
    if (!transcript)
        return;
    log->transcript = text_copy(arena, transcript);
    if (log->level < LOG_INFO)
        log->level = LOG_INFO;
}
