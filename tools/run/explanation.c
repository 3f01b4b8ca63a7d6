#include "run/explanation.h"

#include "os/process.h"

#include <string.h>

static void add_row(struct arena *arena, struct buffer *out, enum log_tag tag, const char *text)
{
    buffer_format(arena, out, "  %-9s %s\n", log_tag_names[tag], text);
}

/* Adds the rows with tags from `first` to `last`, as they were logged. Returns false for none. */
static bool add_rows(struct arena *arena, struct buffer *out, const struct logged_process *process,
                     enum log_tag first, enum log_tag last)
{
    size_t before = out->size;
    FOR_EACH (row, process->rows)
        if (row->tag >= first && row->tag <= last)
            add_row(arena, out, row->tag, row->text);
    return out->size > before;
}

static void add_startup_rows(struct arena *arena, struct buffer *out,
                             const struct logged_process *process)
{
    if (!add_rows(arena, out, process, TAG_CONFIG, TAG_CONFIG))
        add_row(arena, out, TAG_CONFIG, "no file is read");
    if (!add_rows(arena, out, process, TAG_SECTION, TAG_SECTION))
        add_row(arena, out, TAG_SECTION, "none applies");
    add_rows(arena, out, process, TAG_ENV, TAG_RANK);
    if (!add_rows(arena, out, process, TAG_PLATFORM, TAG_DEVICE))
        add_row(arena, out, TAG_DEVICE, "none");
}

static const char *format_rows(struct arena *arena, const struct logged_process *process)
{
    struct buffer out = {0};
    if (add_rows(arena, &out, process, TAG_NAMES, TAG_NAMES))
        add_startup_rows(arena, &out, process);
    else
        add_row(arena, &out, TAG_NOTE, "a fork, with the settings and devices of its parent");
    add_rows(arena, &out, process, TAG_HIDDEN, TAG_HIDDEN);
    if (!add_rows(arena, &out, process, TAG_CONTEXT, TAG_CONTEXT))
        add_row(arena, &out, TAG_CONTEXT, "none was made");
    add_rows(arena, &out, process, TAG_NOTE, TAG_NOTE);
    return out.bytes;
}

/* Processes with the same name and rows, such as a pool's workers, share one heading. */
struct process_group {
    const char *name, *rows;
    string_list ids;
};

typedef LIST(struct process_group) process_group_list;

static struct process_group *group_for(struct arena *arena, process_group_list *groups,
                                       const char *name, const char *rows)
{
    FOR_EACH (group, *groups)
        if (strcmp(group->name, name) == 0 && strcmp(group->rows, rows) == 0)
            return group;
    struct process_group *group = LIST_ADD(arena, *groups);
    *group = (struct process_group){name, .rows = rows};
    return group;
}

static void add_processes(struct arena *arena, struct buffer *out,
                          const struct transcript *transcript)
{
    process_group_list groups = {0};
    FOR_EACH (process, transcript->processes) {
        struct process_group *group =
            group_for(arena, &groups, process->name, format_rows(arena, process));
        *LIST_ADD(arena, group->ids) = text_format(arena, "%lu", process->id);
    }
    size_t count = transcript->processes.count;
    buffer_format(arena, out, "clshim-run: %s process%s reached clshim.\n",
                  count ? text_format(arena, "%zu", count) : "no", count > 1 ? "es" : "");
    FOR_EACH (group, groups)
        buffer_format(arena, out, "\n[app %s]  process%s %s\n%s", group->name,
                      group->ids.count > 1 ? "es" : "", text_join(arena, group->ids, ", "),
                      group->rows);
}

void print_explanation(struct arena *arena, const struct transcript *transcript,
                       string_list remarks, string_list running)
{
    if (transcript->error) {
        os_write_error(arena,
                       text_format(arena, "clshim-run: cannot read the log of this run: %s\n",
                                   transcript->error));
        return;
    }
    struct buffer out = {0};
    add_processes(arena, &out, transcript);
    if (transcript->processes.count && (remarks.count || running.count))
        buffer_format(arena, &out, "\n");
    FOR_EACH (remark, remarks)
        buffer_format(arena, &out, "%s\n", text_printable(arena, *remark));
    if (running.count)
        buffer_format(arena, &out,
                      "These processes are still running, so their report is incomplete: %s.\n",
                      text_printable(arena, text_join(arena, running, ", ")));
    os_write_error(arena, out.bytes);
}
