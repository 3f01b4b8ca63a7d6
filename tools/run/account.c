#include "run/account.h"

#include "run/misses.h"

#include <string.h>

/* The rows of a process, in order. The log's lines go to the first that matches. */
enum row { NAMES, CONFIG, SECTION, ENV, RANK, PLATFORM, DEVICE, HIDDEN, CONTEXT, NOTE };

/* A line has the start, and the words somewhere after it. The label takes the place of both. */
static const struct {
    const char *label, *start, *words;
} rows[] = {
    [NAMES] = {"names", NAMES_LINE, ""},
    [CONFIG] = {"config", "config ", " is read"},
    [SECTION] = {"section", "section ", ""},
    [ENV] = {"env", "env ", ""},
    [RANK] = {"rank", "the local rank is ", ""},
    [PLATFORM] = {"platform", "platform ", ""},
    [DEVICE] = {"device", "device ", ""},
    [HIDDEN] = {"hidden", "", " is not shown"},
    [CONTEXT] = {"context", "the program made a context ", ""},
    [NOTE] = {"note", "", ""},
};

static enum row row_of(const char *line)
{
    enum row row = NAMES;
    while (strncmp(line, rows[row].start, strlen(rows[row].start)) != 0 ||
           !strstr(line + strlen(rows[row].start), rows[row].words))
        row++;
    return row;
}

static const char *shortened(struct arena *arena, const char *line, enum row row)
{
    const char *rest = line + strlen(rows[row].start), *words = strstr(rest, rows[row].words);
    return text_format(arena, "%.*s%s", (int)(words - rest), rest, words + strlen(rows[row].words));
}

static void add_row(struct arena *arena, struct buffer *out, enum row row, const char *text)
{
    buffer_format(arena, out, "  %-9s %s\n", rows[row].label, text);
}

/* Those from first to last, in the log's order. False if there are none. */
static bool add_rows(struct arena *arena, struct buffer *out, string_list lines, enum row first,
                     enum row last)
{
    size_t before = out->size;
    FOR_EACH (line, lines) {
        enum row row = row_of(*line);
        if (row >= first && row <= last)
            add_row(arena, out, row, shortened(arena, *line, row));
    }
    return out->size > before;
}

static void add_start(struct arena *arena, struct buffer *out, const struct logged_process *process)
{
    if (!add_rows(arena, out, process->lines, CONFIG, CONFIG))
        add_row(arena, out, CONFIG, "no file is read");
    if (!add_rows(arena, out, process->lines, SECTION, SECTION))
        add_row(arena, out, SECTION, "none applies");
    add_rows(arena, out, process->lines, ENV, ENV);
    add_rows(arena, out, process->lines, RANK, RANK);
    if (!add_rows(arena, out, process->lines, PLATFORM, DEVICE))
        add_row(arena, out, DEVICE, "none");
}

static const char *rows_of(struct arena *arena, const struct logged_process *process)
{
    struct buffer out = {0};
    if (add_rows(arena, &out, process->lines, NAMES, NAMES))
        add_start(arena, &out, process);
    else
        add_row(arena, &out, NOTE, "a fork, with the settings and devices of its parent");
    add_rows(arena, &out, process->lines, HIDDEN, HIDDEN);
    if (!add_rows(arena, &out, process->lines, CONTEXT, CONTEXT))
        add_row(arena, &out, CONTEXT, "none was made");
    add_rows(arena, &out, process->lines, NOTE, NOTE);
    return out.bytes;
}

/* Processes of which there is the same to say, as of a pool's workers. */
struct group {
    const char *name, *rows;
    string_list ids;
};

typedef LIST(struct group) group_list;

static struct group *group_for(struct arena *arena, group_list *groups, const char *name,
                               const char *text)
{
    FOR_EACH (group, *groups)
        if (strcmp(group->name, name) == 0 && strcmp(group->rows, text) == 0)
            return group;
    struct group *group = LIST_ADD(arena, *groups);
    *group = (struct group){name, .rows = text};
    return group;
}

const char *account_of_run(struct arena *arena, const char *program,
                           const struct transcript *transcript, const struct watch *watch)
{
    group_list groups = {0};
    FOR_EACH (process, transcript->processes) {
        struct group *group = group_for(arena, &groups, process->name, rows_of(arena, process));
        *LIST_ADD(arena, group->ids) = text_format(arena, "%lu", process->id);
    }
    struct buffer out = {0};
    size_t count = transcript->processes.count;
    buffer_format(arena, &out, "clshim-run: %s process%s reached clshim.\n",
                  count ? text_format(arena, "%zu", count) : "no", count > 1 ? "es" : "");
    FOR_EACH (group, groups)
        buffer_format(arena, &out, "\n[app %s]  process%s %s\n%s", group->name,
                      group->ids.count > 1 ? "es" : "", text_join(arena, group->ids, ", "),
                      group->rows);
    string_list misses = explain_misses(arena, program, transcript, watch);
    FOR_EACH (miss, misses)
        buffer_format(arena, &out, "%s%s\n", count && miss == misses.items ? "\n" : "",
                      text_printable(arena, *miss));
    return out.bytes;
}
