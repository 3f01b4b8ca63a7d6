/* clshim-list: shows which devices a program would get, and why. It runs the library's own start-up
 * code to find out. */
#include "base/version.h"
#include "doctor/doctor.h"
#include "list/output.h"
#include "common/app.h"
#include "common/app_warning.h"
#include "common/config_check.h"
#include "common/tool_startup.h"
#include "startup/logging.h"
#include "os/process.h"
#include "common/rule_options.h"
#include "system/tool.h"

#include <stdlib.h>

static const char help[] =
    "Usage: clshim-list [--verbose] [--app NAME] [--json]\n"
    "                   [--doctor | --test | --settings | --report]\n"
    "                   [--prefer LIST] [--only LIST] [--hide LIST]\n"
    "Shows the OpenCL devices in the order that programs get them, and why.\n"
    "\n"
    "  -v, --verbose      add all properties, and what each driver printed\n"
    "      --app NAME     show the view of the program called NAME\n"
    "      --json         print JSON\n"
    "      --doctor       name each problem and its fix; changes nothing\n"
    "      --test         run checked kernels on each visible device, and time them\n"
    "      --settings     show each setting in force, and where it comes from\n"
    "      --report       print one JSON document to attach to a bug report\n"
    "      --prefer LIST  preview: these devices go first\n"
    "      --only LIST    preview: only these devices remain\n"
    "      --hide LIST    preview: these devices disappear\n"
    "      --selectors    print the words that selectors are made of\n"
    "  -h, --help         print this text\n"
    "      --version      print the version\n"
    "\n"
    "A LIST holds selectors separated by commas: intel-dgfx, nvidia, cpu, gpu+nth:1 for\n"
    "the second GPU, or one from the SELECTOR column. To change the order for programs,\n"
    "put it in CLSHIM_PREFER, CLSHIM_ONLY or CLSHIM_HIDE.\n"
    "\n"
    "Exit status: 0; 1 if no device is visible, --doctor found a problem or a device\n"
    "did not pass --test; 2 for a usage error. --settings and --report give 0.\n";

struct options {
    bool verbose, json, doctor, test, settings, report;
    const char *app;
    struct rule_options rules;
};

enum {
    ARGUMENT_VERBOSE = 'v',
    ARGUMENT_APP = FIRST_TOOL_ARGUMENT,
    ARGUMENT_JSON,
    ARGUMENT_DOCTOR,
    ARGUMENT_TEST,
    ARGUMENT_SETTINGS,
    ARGUMENT_REPORT,
    ARGUMENT_SELECTORS,
};

static const struct option long_options[] = {
    {"verbose", no_argument, NULL, ARGUMENT_VERBOSE},
    {"app", required_argument, NULL, ARGUMENT_APP},
    {"json", no_argument, NULL, ARGUMENT_JSON},
    {"doctor", no_argument, NULL, ARGUMENT_DOCTOR},
    {"test", no_argument, NULL, ARGUMENT_TEST},
    {"settings", no_argument, NULL, ARGUMENT_SETTINGS},
    {"report", no_argument, NULL, ARGUMENT_REPORT},
    {"selectors", no_argument, NULL, ARGUMENT_SELECTORS},
    {"prefer", required_argument, NULL, ARGUMENT_PREFER},
    {"only", required_argument, NULL, ARGUMENT_ONLY},
    {"hide", required_argument, NULL, ARGUMENT_HIDE},
    {"help", no_argument, NULL, ARGUMENT_HELP},
    {"version", no_argument, NULL, ARGUMENT_VERSION},
    {NULL, 0, NULL, 0},
};

static int print(struct arena *arena, const char *text, int status)
{
    if (tool_print(arena, text))
        return status;
    os_write_error(arena, "clshim-list: cannot write the output\n");
    return EXIT_FAILURE;
}

/* This tool always probes drivers, even with `probe = off`. Programs then do not, so a driver that
 * crashed here would crash them. */
static void warn_if_unprotected(struct arena *arena, const struct startup *startup)
{
    FOR_EACH (driver, startup->drivers)
        if (!startup->settings.probe && driver->facts.status == DRIVER_CRASHED)
            log_line(arena, &startup->settings.log, LOG_WARN,
                     "the probe is off, so programs do not leave driver %s out: they fail with it",
                     driver_label(arena, driver));
}

static void warn_about_app(struct arena *arena, const struct settings *settings, const char *app)
{
    const char *warning = app_warning(arena, app);
    if (warning)
        log_line(arena, &settings->log, LOG_WARN, "%s", warning);
}

static struct list_output new_output(struct arena *arena, const struct listing *listing)
{
    return (struct list_output){
        arena, listing, .colour = !os_variable(arena, "NO_COLOR") && tool_output_has_colour(),
        .out = arena_alloc(arena, 1, sizeof(struct buffer))};
}

/* --settings loads no driver. So a `hide` list that start-up would drop is shown only as
 * overridden. */
static int show_settings(struct arena *arena, const struct options *options)
{
    struct listing listing = {.startup.settings = settings_for(arena, options->app)};
    check_config(arena, &listing.startup);
    log_problems(arena, &listing.startup.settings.log, listing.startup.settings.problems);
    warn_about_app(arena, &listing.startup.settings, options->app);
    struct list_output output = new_output(arena, &listing);
    if (options->json)
        print_settings_json(&output);
    else
        print_settings(&output);
    return print(arena, output.out->bytes, EXIT_SUCCESS);
}

static int show_devices(struct arena *arena, const struct options *options)
{
    struct listing listing = {.app = options->app};
    struct startup *startup = &listing.startup;
    bool runs_doctor = options->doctor || options->report;
    tool_startup(arena, startup, options->app, !runs_doctor);
    warn_about_app(arena, &startup->settings, options->app);

    diagnose_startup(arena, &listing);
    if (runs_doctor) {
        diagnose_machine(arena, &listing);
    } else {
        log_problems(arena, &startup->settings.log, startup->settings.problems);
        warn_if_unprotected(arena, startup);
    }

    struct list_output output = new_output(arena, &listing);
    output.verbose = options->verbose;
    if (options->verbose)
        output.properties = query_visible_properties(arena, &listing);
    if (options->test)
        output.tests = test_devices(arena, startup, startup->ranking.devices);
    if (options->report) {
        print_report(&output);
        return print(arena, output.out->bytes, EXIT_SUCCESS);
    }
    if (options->json) {
        print_json(&output);
    } else if (options->doctor) {
        print_problems(&output);
        print_index_warnings(&output);
    } else {
        print_table(&output);
    }
    bool success = options->doctor ? !listing.problems.count : startup->ranking.devices.count > 0;
    FOR_EACH (test, output.tests)
        success &= test->status == TEST_OK;
    return print(arena, output.out->bytes, success ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Returns an error message, or NULL. */
static const char *take_option(struct arena *arena, struct options *options,
                               const struct argument *argument)
{
    switch (argument->id) {
    case ARGUMENT_VERBOSE:
        options->verbose = true;
        return NULL;
    case ARGUMENT_JSON:
        options->json = true;
        return NULL;
    case ARGUMENT_DOCTOR:
        options->doctor = true;
        return NULL;
    case ARGUMENT_TEST:
        options->test = true;
        return NULL;
    case ARGUMENT_SETTINGS:
        options->settings = true;
        return NULL;
    case ARGUMENT_REPORT:
        options->report = true;
        return NULL;
    case ARGUMENT_APP:
        options->app = argument->value;
        if (!options->app || !*options->app || *options->app == '-')
            return "--app needs a program's name";
        return NULL;
    default:
        return rule_options_take(arena, &options->rules, argument);
    }
}

/* Shell completion reads this list. */
static int print_selector_words(struct arena *arena)
{
    const char *words = text_join(arena, selector_vocabulary(arena), "\n");
    return print(arena, text_format(arena, "%s\n", words), EXIT_SUCCESS);
}

int tool_main(struct arena *arena, string_list words)
{
    static const struct command_syntax syntax = {"hv", .long_options = long_options};
    struct options options = {.app = NULL};
    argument_list arguments = parse_arguments(arena, words, &syntax);
    FOR_EACH (argument, arguments) {
        if (argument->id == ARGUMENT_HELP)
            return print(arena, help, EXIT_SUCCESS);
        if (argument->id == ARGUMENT_VERSION)
            return print(arena, "clshim-list " CLSHIM_VERSION "\n", EXIT_SUCCESS);
        if (argument->id == ARGUMENT_SELECTORS)
            return print_selector_words(arena);
        const char *error = take_option(arena, &options, argument);
        if (error)
            return tool_usage_error(arena, "clshim-list", error);
    }
    if (options.doctor + options.test + options.settings + options.report > 1)
        return tool_usage_error(arena, "clshim-list",
                                "give only one of --doctor, --test, --settings and --report");
    return options.settings ? show_settings(arena, &options) : show_devices(arena, &options);
}
