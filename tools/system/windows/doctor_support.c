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

void os_change_variable(struct arena *arena, struct change change)
{
    if (change.value)
        tool_set_variable(arena, change.name, change.value);
    else
        SetEnvironmentVariableW(to_wide(arena, change.name), NULL);
}

/* Nothing is expanded between single quotes, and two stand for one. */
static const char *powershell_word(struct arena *arena, const char *text)
{
    struct buffer word = {0};
    for (buffer_add(arena, &word, "'", 1); *text; text++)
        buffer_add(arena, &word, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
    buffer_add(arena, &word, "'", 1);
    return word.bytes;
}

/* PowerShell takes cmd's `set` in silence, and sets no variable of the environment. */
const char *commands_to_change(struct arena *arena, change_list changes)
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

/* The system's message says so, and there is no one command to advise. */
bool os_is_closed(const char *path)
{
    (void)path;
    return false;
}

/* It lies in the user's own profile. */
bool os_could_own_folder(struct arena *arena, const char *path)
{
    (void)arena, (void)path;
    return true;
}

const char *os_kernel_module_version(struct arena *arena, const char *module)
{
    (void)arena, (void)module;
    return NULL;
}

/* There is always a cache, so nothing needs one. */
const char *os_make_scratch_folder(struct arena *arena)
{
    (void)arena;
    return NULL;
}

void os_remove_scratch_folder(const char *path)
{
    (void)path;
}

/* Every user may open every adapter. */
void os_check_permissions(struct arena *arena, problem_list *problems)
{
    (void)arena, (void)problems;
}
