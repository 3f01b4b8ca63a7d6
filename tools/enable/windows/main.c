/* clshim-enable on Windows: registers clshim's layer with the system's loader, or removes it. Each
 * check_ function returns an error message, or NULL. */
#include "base/pattern.h"
#include "base/version.h"
#include "enable/windows/order_change.h"
#include "enable/windows/permissions.h"
#include "enable/windows/registrations.h"
#include "os/child.h"
#include "os/files.h"
#include "os/library.h"
#include "os/process.h"
#include "os/system.h"
#include "system/options.h"
#include "system/tool.h"
#include "system/windows/code_page.h"
#include "system/windows/user_layers.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: clshim-enable [--user] [--this-copy] on|off|status\n"
    "Gives clshim's rules to every program, through a layer under the system's OpenCL loader.\n"
    "\n"
    "  on               register the layer that is beside this tool,\n"
    "                   and show the order of devices before and after\n"
    "  off              undo that\n"
    "  status           start the system's loader, and say whether it takes the layer\n"
    "\n"
    "      --user       only for your own programs, through your OPENCL_LAYERS variable;\n"
    "                   without it, on and off need an administrator\n"
    "      --this-copy  with off: leave another copy of clshim on\n"
    "  -h, --help       print this text\n"
    "      --version    print the version\n"
    "\n"
    "Exit status: 0; 1 on failure, or from on and status if this copy is not in effect; 2 for a\n"
    "usage error.\n";

enum {
    ARGUMENT_USER = FIRST_TOOL_ARGUMENT,
    ARGUMENT_THIS_COPY,
};

static const struct option long_options[] = {
    {"user", no_argument, NULL, ARGUMENT_USER},
    {"this-copy", no_argument, NULL, ARGUMENT_THIS_COPY},
    {"help", no_argument, NULL, ARGUMENT_HELP},
    {"version", no_argument, NULL, ARGUMENT_VERSION},
    {NULL, 0, NULL, 0},
};

static int fail(struct arena *arena, const char *reason)
{
    os_write_error(arena, text_format(arena, "clshim-enable: %s\n", text_printable(arena, reason)));
    return EXIT_FAILURE;
}

static bool is_present(struct arena *arena, const struct layer_registration *layer)
{
    return os_file_info(arena, layer->path).type == PATH_FILE;
}

static const char *check_files(struct arena *arena, const struct layer_registration *layer)
{
    if (!is_present(arena, layer))
        return text_format(arena, "%s is missing; unpack the whole zip", layer->path);
    struct helper_file helper = os_find_helper(arena, layer->path);
    if (helper.fault)
        return text_format(arena, "%s %s; unpack the whole zip", helper.path, helper.fault);
    /* A link's target would be outside the folders whose permissions are checked. */
    const char *real_path = os_real_path(arena, layer->path);
    if (!real_path || !nocase_equal(real_path, layer->path))
        return text_format(arena, "%s is a link; put the file itself there", layer->path);
    return NULL;
}

static void test_registered_layers(struct arena *arena, enum scope scope, registration_list own)
{
    registration_list registered = registered_layers(arena, scope, own);
    FOR_EACH (layer, own)
        if (is_present(arena, layer) && has_registration(registered, layer))
            layer->check = run_layer_check(arena, layer->path);
}

/* Prints the state of each layer. Returns true if all of this copy's layers are in effect. */
static bool print_status(struct arena *arena, enum scope scope, registration_list own,
                         bool with_change)
{
    registration_list registered = registered_layers(arena, scope, own);
    struct buffer text = {0};
    bool on = true;
    FOR_EACH (layer, own) {
        const struct layer_check *check = &layer->check;
        bool works = check->state == LAYER_IN_EFFECT;
        buffer_format(arena, &text, "%s: %s%u-bit programs %s %s%s\n", works ? "on" : "off",
                      scope == FOR_USER ? "your " : "", layer->bits, works ? "get" : "do not get",
                      text_printable(arena, layer->path),
                      is_present(arena, layer) ? "" : ", which is missing");
        if (check->why)
            buffer_format(arena, &text, "  It is registered, but %s.\n  %s\n", check->why,
                          check->fix);
        if (works && with_change)
            describe_change(arena, &text, &layer->before, check,
                            scope == FOR_USER ? "" : " --system");
        on &= works;
    }
    FOR_EACH (entry, registered)
        if (!entry->is_ours)
            buffer_format(arena, &text, "Another copy of clshim is on for %u-bit programs: %s\n",
                          entry->bits, text_printable(arena, entry->path));
    if (registered_layers(arena, scope == FOR_USER ? FOR_MACHINE : FOR_USER, own).count)
        buffer_format(
            arena, &text,
            scope == FOR_USER
                ? "A layer of clshim is registered for all users; see `clshim-enable status`.\n"
                : "A layer of clshim is registered for you alone; see `clshim-enable --user status`.\n");
    tool_print(arena, text.bytes);
    return on;
}

/* This is checked before any write, because Windows may redirect a 32-bit program's write to a
 * private copy of the key instead of refusing it. */
static const char *check_privilege(struct arena *arena, enum scope scope)
{
    if (scope == FOR_USER || os_privilege(arena) == ELEVATED)
        return NULL;
    return "run this from an administrator's prompt, or add --user for your own programs";
}

/* The files' permissions are not checked here, since an elevated program loads no layer from the
 * variable. */
static const char *check_user_scope(struct arena *arena, const char *folder)
{
    if (os_privilege(arena) == ELEVATED)
        return "the system's loader ignores " LAYERS_VARIABLE " in an elevated program, so the "
               "layer cannot be tried from here. Use an ordinary prompt, or leave out --user";
    if (strchr(folder, ';'))
        return text_format(arena,
                           LAYERS_VARIABLE " cannot name %s, because it has a semicolon. "
                                           "Put clshim in another folder",
                           folder);
    return NULL;
}

static const char *check_preconditions(struct arena *arena, enum scope scope, const char *folder,
                                       registration_list own)
{
    const char *fault = check_privilege(arena, scope);
    FOR_EACH (layer, own)
        fault = fault ? fault : check_files(arena, layer);
    if (fault)
        return fault;
    if (os_library_is_foreign(arena, own.items[0].path))
        return text_format(arena, "%s is from the zip for another architecture", own.items[0].path);
    /* The loader would open a path with similar characters instead, which any user may be able to
     * create. */
    if (!fits_code_page(arena, folder))
        return text_format(
            arena,
            "the system's loader cannot open %s, which has characters outside "
            "this system's code page. Put clshim in a folder whose path is all ASCII",
            folder);
    if (scope == FOR_USER)
        return check_user_scope(arena, folder);
    fault = check_permissions(arena, folder);
    return fault ? text_format(arena,
                               "%s. As administrator, copy the files to a new folder in Program "
                               "Files, and run the tool there",
                               fault)
                 : NULL;
}

/* The layer must not stay on if Windows blocks it, or if it makes a program fail that worked
 * before. */
static const char *check_result(struct arena *arena, const struct layer_registration *layer)
{
    const struct layer_check *check = &layer->check;
    if (check->state == LAYER_BLOCKED)
        return text_format(arena, "%s was not turned on, because %s. %s", layer->path, check->why,
                           check->fix);
    if (check->failure && !layer->before.failure)
        return text_format(arena, "%s was not turned on, because with it a program %s", layer->path,
                           check->failure);
    return NULL;
}

static const char *turn_on(struct arena *arena, enum scope scope, const char *folder,
                           registration_list own)
{
    const char *error = check_preconditions(arena, scope, folder, own);
    if (error)
        return error;
    registration_list before = registered_layers(arena, scope, own), wanted = {0};
    FOR_EACH (layer, own) {
        layer->before = run_layer_check(arena, layer->path);
        *LIST_ADD(arena, wanted) = *layer;
    }
    /* A 32-bit copy of clshim has no 64-bit layer, so another copy's stays registered. */
    FOR_EACH (entry, before)
        if (entry->bits > own.items[0].bits)
            *LIST_ADD(arena, wanted) = *entry;
    error = register_only(arena, scope, wanted);
    if (!error)
        test_registered_layers(arena, scope, own);
    FOR_EACH (layer, own)
        error = error ? error : check_result(arena, layer);
    if (error)
        register_only(arena, scope, before);
    return error;
}

static const char *turn_off(struct arena *arena, enum scope scope, registration_list own,
                            bool this_copy)
{
    registration_list registered = registered_layers(arena, scope, own), kept = {0};
    FOR_EACH (entry, registered)
        if (this_copy && !entry->is_ours)
            *LIST_ADD(arena, kept) = *entry;
    if (kept.count == registered.count)
        return NULL;
    const char *fault = check_privilege(arena, scope);
    return fault ? fault : register_only(arena, scope, kept);
}

/* The machine's config is the one beside the registered layer. So after `on`, another copy's config
 * may no longer be read. */
static void note_configs_no_longer_read(struct arena *arena, string_list read_before)
{
    string_list read_now = os_system_configs(arena, NULL);
    FOR_EACH (path, read_before)
        if (!list_has(read_now, *path) && os_file_info(arena, *path).type == PATH_FILE)
            tool_print(arena, text_format(arena,
                                          "%s is no longer the machine's config. To keep its "
                                          "rules, copy it to this tool's folder.\n",
                                          text_printable(arena, *path)));
}

/* A running prompt keeps its old variables and passes them to its children, so the change does not
 * reach them. */
static void note_outdated_prompt(struct arena *arena, registration_list own, string_list inherited)
{
    const char *layer = own.items[0].path;
    if (list_has(inherited, layer) != list_has(inherited_layers(arena), layer))
        tool_print(arena,
                   "This holds for programs that you start from the Start menu or from a new "
                   "terminal window, but not from this one.\n");
}

static int run_action(struct arena *arena, const char *action, enum scope scope, bool this_copy)
{
    const char *self = os_own_path(arena);
    const char *folder = self ? os_real_path(arena, path_beside(arena, self, ".")) : NULL;
    if (!folder)
        return fail(arena, "cannot tell which folder this tool is in");
    registration_list own = own_layers(arena, folder);
    string_list inherited = inherited_layers(arena), configs = os_system_configs(arena, NULL);
    if (scope == FOR_USER)
        user_layers_adopt(arena);
    bool on = strcmp(action, "on") == 0, off = strcmp(action, "off") == 0;
    const char *error = NULL;
    if (on)
        error = turn_on(arena, scope, folder, own);
    else if (off)
        error = turn_off(arena, scope, own, this_copy);
    if (error)
        return fail(arena, error);
    if (!on && !off)
        test_registered_layers(arena, scope, own);
    bool in_effect = print_status(arena, scope, own, on);
    if (on)
        note_configs_no_longer_read(arena, configs);
    note_outdated_prompt(arena, own, inherited);
    return in_effect || off ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int usage_error(struct arena *arena, const char *message)
{
    return tool_usage_error(arena, "clshim-enable", message);
}

static bool is_action(const char *word)
{
    return strcmp(word, "on") == 0 || strcmp(word, "off") == 0 || strcmp(word, "status") == 0;
}

static int print(struct arena *arena, const char *text)
{
    return tool_print(arena, text) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int tool_main(struct arena *arena, string_list words)
{
    static const struct command_syntax syntax = {"h", .long_options = long_options};
    const char *action = NULL;
    enum scope scope = FOR_MACHINE;
    bool this_copy = false;
    argument_list arguments = parse_arguments(arena, words, &syntax);
    FOR_EACH (argument, arguments) {
        const char *word = argument->value;
        if (argument->id == ARGUMENT_HELP)
            return print(arena, help);
        if (argument->id == ARGUMENT_VERSION)
            return print(arena, "clshim-enable " CLSHIM_VERSION "\n");
        if (argument->id == ARGUMENT_THIS_COPY)
            this_copy = true;
        else if (argument->id == ARGUMENT_USER)
            scope = FOR_USER;
        else if (!is_action(word))
            return usage_error(arena, text_format(arena, "unknown argument \"%s\"", word));
        else if (action)
            return usage_error(arena, "give only one of on, off and status");
        else
            action = word;
    }
    if (!action)
        return usage_error(arena, "give on, off or status");
    if (this_copy && strcmp(action, "off") != 0)
        return usage_error(arena, "--this-copy goes only with off");
    return run_action(arena, action, scope, this_copy);
}
