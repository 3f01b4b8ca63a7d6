/* The doctor's checks and shell commands on Windows. loaders.c defines the rest of the header. */
#include "system/doctor_support.h"

#include "os/files.h"
#include "os/system.h"
#include "system/tool.h"
#include "os/windows/win32.h"

const char cache_variable[] = "LOCALAPPDATA";

const char *shell_word(struct arena *arena, const char *text)
{
    return text_format(arena, "\"%s\"", text);
}

void os_change_variable(struct arena *arena, struct variable_change change)
{
    if (change.value)
        tool_set_variable(arena, change.name, change.value);
    else
        SetEnvironmentVariableW(to_wide(arena, change.name), NULL);
}

/* Quotes the text for PowerShell, which expands nothing between single quotes. A quote in the text
 * is doubled. */
static const char *powershell_word(struct arena *arena, const char *text)
{
    struct buffer word = {0};
    buffer_add(arena, &word, "'", 1);
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add(arena, &word, "'", 1);
        buffer_add(arena, &word, text, 1);
    }
    buffer_add(arena, &word, "'", 1);
    return word.bytes;
}

/* Both shells' commands are given, because PowerShell accepts cmd's `set` without an error but sets
 * no environment variable. */
const char *commands_to_change(struct arena *arena, variable_change_list changes)
{
    string_list cmd = {0}, powershell = {0};
    FOR_EACH (change, changes) {
        *LIST_ADD(arena, cmd) =
            text_format(arena, "set \"%s=%s\"", change->name, change->value ? change->value : "");
        *LIST_ADD(arena, powershell) =
            text_format(arena, "$env:%s=%s", change->name,
                        change->value ? powershell_word(arena, change->value) : "$null");
    }
    return text_format(arena, "`%s` in cmd, or `%s` in PowerShell", text_join(arena, cmd, " & "),
                       text_join(arena, powershell, "; "));
}

const char *command_to_unregister(struct arena *arena, const struct registration *registration)
{
    if (registration->type == SOURCE_FILE)
        return text_format(arena, "del \"%s\"", registration->source);
    return text_format(arena, "reg delete %s /v \"%s\" /reg:%zu", registration->source,
                       registration->library, 8 * sizeof(void *));
}

struct system os_describe_system(struct arena *arena)
{
    (void)arena;
    return (struct system){0};
}

gpu_list os_gpus(struct arena *arena, const struct system *system, adapter_list adapters)
{
    (void)system;
    gpu_list gpus = {0};
    FOR_EACH (adapter, adapters)
        LIST_ADD(arena, gpus)->adapter = *adapter;
    return gpus;
}

/* Windows' own error message says that access is denied, and no single command fixes that. */
bool os_access_is_denied(const char *path)
{
    (void)path;
    return false;
}

/* The folder is in the user's own profile, so it can always be made. */
bool os_can_make_own_folder(struct arena *arena, const char *path)
{
    (void)arena, (void)path;
    return true;
}

const char *os_kernel_module_version(struct arena *arena, const char *module)
{
    (void)arena, (void)module;
    return NULL;
}

/* The doctor needs no temporary folder on Windows, where there is always a cache. */
const char *os_make_scratch_folder(struct arena *arena)
{
    (void)arena;
    return NULL;
}

void os_remove_scratch_folder(const char *path)
{
    (void)path;
}

/* Windows lets every user open every adapter, so there is nothing to check. */
void os_check_permissions(struct arena *arena, problem_list *problems)
{
    (void)arena, (void)problems;
}
