#include "probe/environment.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "os/system.h"

static bool affects_driver(string_list names, const char *variable)
{
    size_t length = strcspn(variable, "=");
    FOR_EACH (name, names)
        if (strncmp(*name, variable, length) == 0 && !(*name)[length])
            return strncmp(variable, "CLSHIM_", strlen("CLSHIM_")) != 0;
    for (const char *const *start = os_unseen_variables; *start; start++)
        if (nocase_starts_with(variable, *start))
            return true;
    return false;
}

/* Whether an entry of LD_LIBRARY_PATH or LD_PRELOAD is one that clshim-run adds: the folder of this
 * or another copy of clshim, or one of clshim's libraries. */
static bool is_our_own(const char *entry, const char *library_path)
{
    const char *name = text_file_name(entry);
    size_t folder_length = (size_t)(text_file_name(library_path) - library_path) - 1;
    return (strlen(entry) >= folder_length && strncmp(entry, library_path, strlen(entry)) == 0) ||
           strcmp(name, "clshim") == 0 || strcmp(name, "libclshim.so") == 0 ||
           strcmp(name, "clshim-dlopen.so") == 0;
}

static const char *without_our_own(struct arena *arena, const char *variable,
                                   const char *library_path)
{
    const char *value = strchr(variable, '=') + 1;
    string_list entries = text_split(arena, value, ":"), others = {0};
    FOR_EACH (entry, entries)
        if (!is_our_own(*entry, library_path))
            *LIST_ADD(arena, others) = *entry;
    if (!others.count)
        return NULL;
    return text_format(arena, "%.*s%s", (int)(value - variable), variable,
                       text_join(arena, others, ":"));
}

uint64_t environment_stamp(struct arena *arena, string_list variables, string_list names,
                           const char *library_path)
{
    uint64_t stamp = 0;
    FOR_EACH (entry, variables) {
        const char *variable = affects_driver(names, *entry) ? *entry : NULL;
        if (variable && (nocase_starts_with(variable, "LD_LIBRARY_PATH=") ||
                         nocase_starts_with(variable, "LD_PRELOAD=")))
            variable = without_our_own(arena, variable, library_path);
        if (!variable)
            continue;
        /* The value is hashed twice, because in a plain sum of FNV hashes two small changes can
         * cancel out. */
        uint64_t hash = hash_text(HASH_START, variable);
        stamp += HASH_NUMBERS(hash, hash);
    }
    return stamp;
}
