#include "list/driver_labels.h"

#include "base/pattern.h"
#include "policy/explain.h"

#include <string.h>

/* Returns the library's path. A bad registration may name no library, and its source is used
 * instead. */
static const char *path_of(const struct driver *driver)
{
    return *driver->real_path ? driver->real_path : driver->registrations.items[0].source;
}

/* Returns the end of the path, from the last component in which it differs from the other path. */
static const char *last_difference(const char *path, const char *other)
{
    size_t length = strlen(path), other_length = strlen(other);
    while (length && other_length && path[length - 1] == other[other_length - 1]) {
        length--;
        other_length--;
    }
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
        /* A label is a prefix of the registration's name. Testing the name first avoids making a
         * label for most drivers. */
        if (other == driver || !nocase_starts_with(other->registrations.items[0].name, label) ||
            !nocase_equal(driver_label(arena, other), label))
            continue;
        const char *difference = last_difference(path_of(driver), path_of(other));
        if (!tail || difference < tail)
            tail = difference;
    }
    if (!tail)
        return label;
    return nocase_equal(text_file_name(tail), label) ? tail
                                                     : text_format(arena, "%s (%s)", label, tail);
}
