/* clshim-set: writes one setting into a config file, and shows which device then comes first. */
#include "base/pattern.h"
#include "base/version.h"
#include "common/app.h"
#include "common/app_warning.h"
#include "common/config_check.h"
#include "common/tool_startup.h"
#include "os/files.h"
#include "os/process.h"
#include "system/options.h"
#include "system/terminal.h"
#include "system/tool.h"
#include "set/validation.h"
#include "set/choices.h"
#include "set/deployment.h"
#include "set/config_file.h"
#include "startup/logging.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: clshim-set [--app NAME] [--system] KEY VALUE\n"
    "       clshim-set [--app NAME] [--system] hide += LIST\n"
    "       clshim-set [--app NAME] [--system] env NAME=VALUE\n"
    "       clshim-set [--app NAME] [--system] --unset KEY\n"
    "       clshim-set [--app NAME] [--system] --fastest\n"
    "       clshim-set [--app NAME] [--system]\n"
    "Writes one setting into your config file, and leaves the rest of the file as it is.\n"
    "With +=, the devices stay hidden whichever \"hide\" wins; --unset hide += undoes that.\n"
    "With env, drivers get that variable; --unset env NAME undoes that.\n"
    "With no KEY, it lists the devices and asks which should come first.\n"
    "\n"
    "      --app NAME   only for the program called NAME\n"
    "      --system     for all users, in the system's file\n"
    "      --unset KEY  remove the setting\n"
    "      --fastest    test the devices, and prefer those that work, fastest first\n"
    "  -h, --help       print this text\n"
    "      --version    print the version\n"
    "\n"
    "Examples: clshim-set prefer intel-dgfx\n"
    "          clshim-set --app render.py prefer \"nvidia, cpu\"\n"
    "          clshim-set env RUSTICL_ENABLE=radeonsi\n"
    "\n"
    "Exit status: 0; 1 if the file cannot be changed, or no device is usable;\n"
    "2 for a usage error or a bad value.\n";

struct request {
    struct setting setting; /* If this has no key, the user or --fastest chooses a device. */
    bool system, unset, fastest;
    const char *help_or_version; /* If this is not NULL, the tool only prints it. */
    const char *path;
};

enum {
    ARGUMENT_APP = FIRST_TOOL_ARGUMENT,
    ARGUMENT_SYSTEM,
    ARGUMENT_UNSET,
    ARGUMENT_FASTEST,
};

static const struct option long_options[] = {
    {"app", required_argument, NULL, ARGUMENT_APP},
    {"system", no_argument, NULL, ARGUMENT_SYSTEM},
    {"unset", required_argument, NULL, ARGUMENT_UNSET},
    {"fastest", no_argument, NULL, ARGUMENT_FASTEST},
    {"help", no_argument, NULL, ARGUMENT_HELP},
    {"version", no_argument, NULL, ARGUMENT_VERSION},
    {NULL, 0, NULL, 0},
};

static int print(struct arena *arena, const char *text)
{
    if (tool_print(arena, text))
        return EXIT_SUCCESS;
    os_write_error(arena, "clshim-set: cannot write the output\n");
    return EXIT_FAILURE;
}

static void warn(struct arena *arena, const char *message)
{
    os_write_error(arena, text_format(arena, "clshim-set: %s\n", text_printable(arena, message)));
}

static int fail(struct arena *arena, const char *message)
{
    warn(arena, message);
    return EXIT_FAILURE;
}

/* Trims and unquotes an argument, as the library does with a variable's value. cmd.exe leaves
 * single quotes in arguments. */
static const char *unquoted(struct arena *arena, const char *argument)
{
    return text_unquote(text_trim(text_copy(arena, argument)));
}

/* Makes a relative path absolute. An [app] section's path is compared with the program's full path,
 * so a relative one would never match. */
static const char *app_name(struct arena *arena, const char *argument)
{
    const char *name = unquoted(arena, argument);
    bool is_relative = text_file_name(name) != name && !strchr("/\\", name[0]) && name[1] != ':';
    const char *full = is_relative ? os_real_path(arena, name) : NULL;
    return full ? full : name;
}

/* Turns `hide +=` into one word, however it was spaced and quoted. */
static string_list join_adding_key(string_list words)
{
    if (words.count > 1 && nocase_equal(words.items[0], "hide") &&
        strcmp(words.items[1], "+=") == 0)
        words = (string_list){words.items + 1, .count = words.count - 1};
    else if (!nocase_equal(words.items[0], "hide+=") && !nocase_equal(words.items[0], "hide +="))
        return words;
    words.items[0] = ADDING_KEY;
    return words;
}

/* Reads the words of an `env` setting. Returns an error message, or NULL. */
static const char *take_env(struct arena *arena, string_list words, struct request *request)
{
    if (words.count != 2)
        return request->unset
                   ? "--unset env takes one variable's name"
                   : "env takes one NAME=VALUE; put quotes around a value that has spaces";
    const char *word = unquoted(arena, words.items[1]);
    request->setting.variable = env_name(arena, word);
    request->setting.value = request->unset ? NULL : word;
    return NULL;
}

/* Reads the key and the value. Returns an error message, or NULL. */
static const char *take_words(struct arena *arena, string_list words, struct request *request)
{
    if (!words.count)
        return request->fastest || terminal_is_attended()
                   ? NULL
                   : "give a key and a value, or --fastest; picking a device needs a terminal";
    if (request->fastest)
        return "--fastest takes no key: it writes \"prefer\"";
    words = join_adding_key(words);
    if (words.count > 1 && nocase_starts_with(words.items[1], "+="))
        return "only \"hide\" takes +=, with a space after it";
    const char *error = find_key(arena, words.items[0], &request->setting.key);
    if (error)
        return error;
    if (strcmp(request->setting.key->name, ENV_KEY) == 0)
        return take_env(arena, words, request);
    if (request->unset)
        return words.count > 1 ? "--unset takes one key, and no value" : NULL;
    if (words.count == 1)
        return text_format(arena, "%s needs a value", setting_text(arena, &request->setting, NULL));
    if (words.count > 2)
        return "too many arguments; put quotes around a value that has spaces";
    request->setting.value = unquoted(arena, words.items[1]);
    return NULL;
}

/* Adds an operand, or the key of --unset, to the words. Returns an error message, or NULL. */
static const char *take_argument(struct arena *arena, const struct argument *argument,
                                 struct request *request, string_list *words)
{
    const char *value = argument->value;
    switch (argument->id) {
    case ARGUMENT_HELP:
        request->help_or_version = help;
        return NULL;
    case ARGUMENT_VERSION:
        request->help_or_version = "clshim-set " CLSHIM_VERSION "\n";
        return NULL;
    case ARGUMENT_SYSTEM:
        request->system = true;
        return NULL;
    case ARGUMENT_FASTEST:
        request->fastest = true;
        return NULL;
    case ARGUMENT_UNSET:
        if (!value || *value == '-')
            return "--unset needs a key";
        request->unset = true;
        *LIST_ADD(arena, *words) = value;
        return NULL;
    case ARGUMENT_APP:
        if (!value || !*unquoted(arena, value) || *value == '-' || request->setting.app)
            return "--app needs one program's name";
        request->setting.app = app_name(arena, value);
        return NULL;
    case ARGUMENT_OPERAND:
        *LIST_ADD(arena, *words) = value;
        return NULL;
    default:
        return unknown_option_error(arena, argument);
    }
}

/* Fills in the request. Returns an error message, or NULL. */
static const char *take_arguments(struct arena *arena, string_list command_line,
                                  struct request *request)
{
    static const struct command_syntax syntax = {"h", long_options, .takes_negative_values = true};
    string_list words = {0};
    argument_list arguments = parse_arguments(arena, command_line, &syntax);
    FOR_EACH (argument, arguments) {
        const char *error = take_argument(arena, argument, request, &words);
        if (error || request->help_or_version)
            return error;
    }
    const char *error = take_words(arena, words, request);
    return error ? error : check_setting(arena, &request->setting);
}

static const char *describe_change(struct arena *arena, const struct request *request,
                                   const struct edit *edit)
{
    const struct setting *setting = &request->setting;
    const char *old = edit->old_value;
    const char *place =
        text_format(arena, "%s%s", request->path,
                    setting->app ? text_format(arena, ", under [app %s]", setting->app) : "");
    if (!setting->value)
        return text_format(arena, old ? "Removed %s from %s" : "There is no %s in %s",
                           setting_text(arena, setting, old), place);
    const char *line = setting_text(arena, setting, setting->value);
    if (old && strcmp(old, setting->value) == 0)
        return text_format(arena, "%s is already in %s", line, place);
    return text_format(arena, "Wrote %s to %s%s", line, place,
                       old && *old ? text_format(arena, " (it was %s)", old) : "");
}

static int write_setting(struct arena *arena, const struct request *request)
{
    const struct setting *setting = &request->setting;
    struct edit edit = change_file(arena, request->path, request->system, setting);
    if (edit.error)
        return fail(arena, text_format(arena, "cannot change %s: %s", request->path, edit.error));
    const char *change = text_printable(arena, describe_change(arena, request, &edit));
    int status = print(arena, text_format(arena, "%s\n", change));
    if (!setting->value)
        return status;
    string_list notes = find_overrides(arena, request->path, request->system, setting, edit.line);
    FOR_EACH (note, notes)
        warn(arena, *note);
    if (strstr(setting->value, "luid:"))
        warn(arena, "a LUID changes when Windows restarts, and this rule then matches nothing");
    return status;
}

static const char *first_device(struct arena *arena, const struct startup *startup, const char *app)
{
    if (!startup->ranking.devices.count)
        return text_format(arena, "no device; clshim-list%s says why", app ? " --app" : "");
    const struct ranked_device *first = &startup->ranking.devices.items[0];
    bool prefer_is_unmatched =
        startup->settings.rules.prefer.selectors.count && !first->preferred_by;
    return text_format(arena, "%s first%s", device_label(arena, &first->candidate),
                       prefer_is_unmatched ? ", since no visible device matches \"prefer\"" : "");
}

static int print_first_device(struct arena *arena, struct startup *startup, const char *app)
{
    check_config(arena, startup);
    log_problems(arena, &startup->settings.log, startup->settings.problems);
    const char *warning = app_warning(arena, app);
    if (warning)
        log_line(arena, &startup->settings.log, LOG_WARN, "%s", warning);
    const char *missing = missing_deployment(arena, startup, app);
    const char *subject = missing ? "Programs that have clshim get" : "Programs now get";
    if (app)
        subject = text_format(
            arena, warning || missing ? "If the rule reaches %s, it gets" : "%s now gets", app);
    return print(arena,
                 text_format(arena, "%s %s\n%s%s", subject, first_device(arena, startup, app),
                             missing ? text_printable(arena, missing) : "", missing ? "\n" : ""));
}

static int set_key(struct arena *arena, const struct request *request)
{
    int status = write_setting(arena, request);
    if (status != EXIT_SUCCESS)
        return status;
    struct startup startup;
    tool_startup(arena, &startup, request->setting.app, true);
    return print_first_device(arena, &startup, request->setting.app);
}

/* Writes `prefer`, from the user's choice of a device or from --fastest. */
static int set_preference(struct arena *arena, struct request *request)
{
    struct setting *setting = &request->setting;
    struct startup startup;
    tool_startup(arena, &startup, setting->app, true);
    choice_list choices = find_choices(arena, &startup);
    if (!choices.count)
        return fail(arena, "there is no device to choose; clshim-list --doctor says why");
    setting->value =
        request->fastest ? order_by_speed(arena, &startup, choices) : pick_device(arena, choices);
    if (!setting->value && request->fastest)
        return fail(arena, "no device passed the test, so nothing was changed");
    if (!setting->value)
        return print(arena, "Nothing was changed\n");
    find_key(arena, "prefer", &setting->key);
    const char *error = check_setting(arena, setting);
    int status = error ? fail(arena, error) : write_setting(arena, request);
    if (status != EXIT_SUCCESS)
        return status;
    /* Only `prefer` has changed, so the devices are ranked again without a second probe. */
    struct settings written = settings_for(arena, setting->app);
    startup.settings.rules.prefer = written.rules.prefer;
    startup.settings.problems = written.problems;
    startup.ranking = rank(arena, startup.candidates, &startup.settings.rules);
    return print_first_device(arena, &startup, setting->app);
}

int tool_main(struct arena *arena, string_list arguments)
{
    struct request request = {.path = NULL};
    const char *error = take_arguments(arena, arguments, &request);
    if (request.help_or_version)
        return print(arena, request.help_or_version);
    if (error)
        return tool_usage_error(arena, "clshim-set", error);
    request.path = file_to_change(arena, request.system);
    if (!request.path)
        return fail(arena, "there is no home directory; name a file in CLSHIM_CONFIG");
    return request.setting.key ? set_key(arena, &request) : set_preference(arena, &request);
}
