#include "run/transcript.h"

#include "base/pattern.h"
#include "os/files.h"

#include <string.h>

struct transcript_line {
    uint32_t id;
    const char *name;
    struct logged_row row;
};

/* Ends the text at the separator, and moves the cursor past it. Returns NULL if there is none. */
static char *take_until(char **cursor, char separator)
{
    char *start = *cursor, *end = strchr(start, separator);
    if (!end)
        return NULL;
    *end = '\0';
    *cursor = end + 1;
    return start;
}

/* A tag that only another release of the library knows is shown as a note. */
static enum log_tag tag_named(const char *name)
{
    for (enum log_tag tag = TAG_NAMES; tag < TAG_COUNT; tag++)
        if (strcmp(name, log_tag_names[tag]) == 0)
            return tag;
    return TAG_NOTE;
}

static bool parse_line(struct arena *arena, char *text, struct transcript_line *line)
{
    const char *id = take_until(&text, '\t');
    const char *name = take_until(&text, '\t');
    const char *tag = take_until(&text, '\t');
    if (!id || !name || !tag || !text_to_number(id, 10, UINT32_MAX, &line->id))
        return false;
    line->name = text_printable(arena, name);
    line->row = (struct logged_row){tag_named(tag), text_printable(arena, text)};
    return true;
}

struct logged_process *transcript_find(const struct transcript *transcript, unsigned long id)
{
    for (size_t i = transcript->processes.count; i--;)
        if (transcript->processes.items[i].id == id)
            return &transcript->processes.items[i];
    return NULL;
}

static bool has_row(const struct logged_process *process, struct logged_row wanted)
{
    FOR_EACH (row, process->rows)
        if (row->tag == wanted.tag && strcmp(row->text, wanted.text) == 0)
            return true;
    return false;
}

static void add_line(struct arena *arena, struct transcript *transcript,
                     const struct transcript_line *line)
{
    struct logged_process *process = transcript_find(transcript, line->id);
    if (process && has_row(process, line->row))
        return;
    /* New names under a known id mean another program, after an exec or a reuse of the id. */
    if (!process || line->row.tag == TAG_NAMES) {
        process = LIST_ADD(arena, transcript->processes);
        *process = (struct logged_process){line->id, .name = line->name};
    }
    *LIST_ADD(arena, process->rows) = line->row;
}

struct transcript transcript_read(struct arena *arena, const char *path)
{
    enum { LIMIT_KIB = 256 * 1024 };
    if (os_file_info(arena, path).type == PATH_MISSING)
        return (struct transcript){0};
    struct file_bytes file = os_read_file(arena, path, LIMIT_KIB);
    if (!file.bytes)
        return (struct transcript){.error = file.error};
    struct transcript transcript = {0};
    /* A last line with no line break is still being written, and is left out. */
    for (char *text; (text = take_until(&file.bytes, '\n'));) {
        struct transcript_line line;
        /* clshim's own helper starts the library when it tries a loader or a driver. */
        if (parse_line(arena, text, &line) && !nocase_starts_with(line.name, "clshim-probe"))
            add_line(arena, &transcript, &line);
    }
    return transcript;
}
