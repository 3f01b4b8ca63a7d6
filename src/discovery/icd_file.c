#include "discovery/icd_file.h"

#include "base/lines.h"
#include "os/files.h"

#include <string.h>

enum { MAX_FILE_KIB = 64 };

static bool has_controls(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            return true;
    return false;
}

/* Whether there is text after a NUL. Trailing NULs are allowed, because other loaders accept
 * them. */
static bool has_inner_nul(const char *bytes, size_t size)
{
    while (size && (!bytes[size - 1] || text_is_space(bytes[size - 1])))
        size--;
    return memchr(bytes, '\0', size) != NULL;
}

const char *icd_file_parse(char *bytes, size_t size, const char **error)
{
    struct lines lines;
    if (!lines_open(&lines, bytes, size)) {
        *error = "UTF-16 text; save it as UTF-8";
        return NULL;
    }
    bool binary = has_inner_nul(bytes, size);
    char *line = lines_next(&lines);
    const char *library = line ? text_unquote(line) : "";
    binary |= has_controls(library);
    *error = binary ? "binary data, not the name of a library" : "names no library";
    return *library && !binary ? library : NULL;
}

const char *icd_file_read(struct arena *arena, const char *path, const char **error)
{
    struct file_bytes file = os_read_file(arena, path, MAX_FILE_KIB);
    *error = file.error;
    const char *library = file.bytes ? icd_file_parse(file.bytes, file.size, error) : NULL;
    if (!library)
        *error = text_format(arena, "%s: %s", path, *error);
    return library;
}
