#include "system/windows/user_layers.h"

#include "os/process.h"
#include "os/windows/win32.h"

#include <string.h>
#include <wchar.h>

static const wchar_t variable[] = L"" LAYERS_VARIABLE;
static const wchar_t user_key[] = L"Environment";
static const wchar_t machine_key[] =
    L"SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment";

struct stored_value {
    const char *text; /* This is NULL if there is no such value. */
    DWORD type;
};

static struct stored_value read_value(struct arena *arena, HKEY root, const wchar_t *key)
{
    wchar_t *text = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *text);
    DWORD type, size = MAX_WIDE_LENGTH * sizeof *text;
    if (RegGetValueW(root, key, variable, RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND,
                     &type, text, &size) != ERROR_SUCCESS)
        return (struct stored_value){NULL, REG_SZ};
    return (struct stored_value){from_wide(arena, text), type};
}

/* The user's value replaces the machine's. Windows joins the two only for PATH. */
static struct stored_value effective_value(struct arena *arena)
{
    struct stored_value own = read_value(arena, HKEY_CURRENT_USER, user_key);
    return own.text ? own : read_value(arena, HKEY_LOCAL_MACHINE, machine_key);
}

string_list user_layers_read(struct arena *arena)
{
    return text_split(arena, effective_value(arena).text, ";");
}

static LSTATUS store(struct arena *arena, const char *text)
{
    const char *machine = read_value(arena, HKEY_LOCAL_MACHINE, machine_key).text;
    if (strcmp(text, text_join(arena, text_split(arena, machine, ";"), ";")) == 0)
        return RegDeleteKeyValueW(HKEY_CURRENT_USER, user_key, variable);
    const wchar_t *wide = to_wide(arena, text);
    return RegSetKeyValueW(HKEY_CURRENT_USER, user_key, variable, effective_value(arena).type, wide,
                           (DWORD)((wcslen(wide) + 1) * sizeof *wide));
}

/* Explorer starts the user's programs, and reads the variables again only after this message. */
static void broadcast_change(void)
{
    enum { TIMEOUT_MS = 1000 };
    FIND_IN_SYSTEM(L"user32.dll", SendMessageTimeoutW, send);
    if (send)
        send(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)user_key, SMTO_ABORTIFHUNG, TIMEOUT_MS,
             NULL);
}

const char *user_layers_write(struct arena *arena, string_list layers)
{
    LSTATUS status = store(arena, text_join(arena, layers, ";"));
    if (status != ERROR_SUCCESS)
        return text_format(arena, "cannot change " LAYERS_VARIABLE " in HKCU\\Environment: %s",
                           error_text(arena, (DWORD)status));
    broadcast_change();
    return NULL;
}

void user_layers_adopt(struct arena *arena)
{
    struct stored_value stored = effective_value(arena);
    const wchar_t *text = stored.text ? to_wide(arena, stored.text) : NULL;
    wchar_t *expanded = arena_alloc(arena, MAX_WIDE_LENGTH, sizeof *expanded);
    if (stored.type == REG_EXPAND_SZ && ExpandEnvironmentStringsW(text, expanded, MAX_WIDE_LENGTH))
        text = expanded;
    SetEnvironmentVariableW(variable, text);
}

string_list inherited_layers(struct arena *arena)
{
    return text_split(arena, os_variable(arena, LAYERS_VARIABLE), ";");
}
