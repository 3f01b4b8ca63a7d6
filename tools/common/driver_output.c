#include "common/driver_output.h"

#include "os/child.h"

#include <string.h>

enum { KEPT_BYTES = 4096, MOST_LINES = 6, MOST_LINE_BYTES = 300 };

/* The end of the child's output. */
struct tail {
    char bytes[2 * KEPT_BYTES + 1];
    size_t size;
};

/* Returns false if there was nothing to read. */
static bool read_more(struct os_child *child, struct tail *tail)
{
    if (tail->size > KEPT_BYTES) {
        memmove(tail->bytes, tail->bytes + tail->size - KEPT_BYTES, KEPT_BYTES);
        tail->size = KEPT_BYTES;
    }
    size_t size = os_child_read(child, tail->bytes + tail->size, KEPT_BYTES);
    tail->size += size;
    return size;
}

static void read_until_exit(struct os_child *child, uint64_t limit_ms, struct tail *tail)
{
    struct stopwatch stopwatch = {0};
    while (stopwatch_read_ms(&stopwatch) < limit_ms) {
        bool ended = os_child_has_ended(child);
        if (read_more(child, tail))
            continue;
        if (ended)
            return;
        os_children_wait(&child, 1);
    }
}

static const char *last_lines(struct arena *arena, struct tail *tail)
{
    for (size_t i = 0; i < tail->size; i++)
        if (!tail->bytes[i] || tail->bytes[i] == '\t')
            tail->bytes[i] = ' ';
    tail->bytes[tail->size] = '\0';
    string_list lines = {0};
    for (char *line = strtok(tail->bytes, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        line = text_trim(line);
        const char *shown =
            text_printable(arena, strlen(line) > MOST_LINE_BYTES
                                      ? text_format(arena, "%.*s...", MOST_LINE_BYTES, line)
                                      : line);
        if (*shown && !(lines.count && strcmp(shown, lines.items[lines.count - 1]) == 0))
            *LIST_ADD(arena, lines) = shown;
    }
    if (lines.count > MOST_LINES)
        lines = (string_list){lines.items + lines.count - MOST_LINES, .count = MOST_LINES};
    return text_join(arena, lines, "\n");
}

const char *driver_output(struct arena *arena, const struct startup *startup,
                          const struct driver *driver)
{
    /* A driver that hung gets little time, since the user has waited for one timeout already. */
    enum { HUNG_DRIVER_LIMIT_MS = 2000 };
    if (!startup->prober.helper || !driver->located || driver->facts.status == DRIVER_EXCLUDED)
        return "";
    uint64_t limit_ms = startup->prober.timeout_ms;
    if (driver->facts.status == DRIVER_HUNG && limit_ms > HUNG_DRIVER_LIMIT_MS)
        limit_ms = HUNG_DRIVER_LIMIT_MS;
    const char *library = driver_probe_name(arena, driver);
    struct probe probe = probe_start(arena, &startup->prober, OPTION_CAPTURE_OUTPUT,
                                     (string_list){&library, .count = 1});
    struct tail tail = {.size = 0};
    if (probe.child)
        read_until_exit(probe.child, limit_ms, &tail);
    probe_stop(&probe);
    return last_lines(arena, &tail);
}
