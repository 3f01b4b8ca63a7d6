#include "list/driver_labels.h"

#include "base/pattern.h"
#include "policy/explain.h"

#include <string.h>

/* A bad registration may name no library. */
static const char *path_of(const struct driver *driver)
{
    return *driver->real_path ? driver->real_path : driver->registrations.items[0].source;
}

/* Where the last part of the path starts that the other path does not share. */
static const char *last_difference(const char *path, const char *other)
{
    size_t length = strlen(path), other_length = strlen(other);
    while (length && other_length && path[length - 1] == other[other_length - 1])
        length--, other_length--;
    if (length)
        length--;
    while (length && !strchr("/\\", path[length - 1]))
        length--;
    return path + length;
}

const char *distinct_label(struct arena *arena, const driver_list *drivers,
                           const struct driver *driver)
{
    const char *label = driver_label(arena, driver), *tail = NULL;
    FOR_EACH (other, *drivers) {
        /* The label is the start of the name, so most drivers need no copy of theirs. */
        if (other == driver || !nocase_starts_with(other->registrations.items[0].name, label) ||
            !nocase_equal(driver_label(arena, other), label))
            continue;
        const char *difference = last_difference(path_of(driver), path_of(other));
        tail = tail && tail < difference ? tail : difference;
    }
    if (!tail)
        return label;
    return nocase_equal(text_file_name(tail), label) ? tail
                                                     : text_format(arena, "%s (%s)", label, tail);
}
