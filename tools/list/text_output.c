/* clshim-list's text output. Every cell passes through text_printable, since drivers and config
 * files may supply any bytes. */
#include "list/output.h"

#include "common/driver_output.h"
#include "list/driver_labels.h"
#include "list/setting_states.h"
#include "list/variables.h"

#include <string.h>

#define BOLD "\x1b[1m"
#define GREEN "\x1b[32m"
#define YELLOW "\x1b[33m"
#define PLAIN "\x1b[0m"

enum { MAX_COLUMNS = 6 };

struct row {
    const char *cells[MAX_COLUMNS]; /* The cells after the last one are NULL. */
    const char *style;
};

typedef LIST(struct row) row_list;

/* Counts the characters in UTF-8 text. */
static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

static void print_rows(const struct list_output *output, const char *indent, row_list rows)
{
    size_t widths[MAX_COLUMNS] = {0};
    FOR_EACH (row, rows)
        for (size_t i = 0; i < MAX_COLUMNS && row->cells[i]; i++) {
            row->cells[i] = text_printable(output->arena, row->cells[i]);
            if (width_of(row->cells[i]) > widths[i])
                widths[i] = width_of(row->cells[i]);
        }
    FOR_EACH (row, rows) {
        bool styled = output->colour && row->style;
        buffer_format(output->arena, output->out, "%s%s", indent, styled ? row->style : "");
        for (size_t i = 0; i < MAX_COLUMNS && row->cells[i]; i++) {
            bool last = i + 1 == MAX_COLUMNS || !row->cells[i + 1];
            buffer_format(output->arena, output->out, "%s%*s", row->cells[i],
                          last ? 0 : (int)(widths[i] - width_of(row->cells[i]) + 2), "");
        }
        buffer_format(output->arena, output->out, "%s\n", styled ? PLAIN : "");
    }
}

static void print_section(const struct list_output *output, const char *title, row_list rows)
{
    if (!rows.count)
        return;
    buffer_format(output->arena, output->out, "\n");
    print_rows(output, "", (row_list){&(struct row){{title}, BOLD}, .count = 1});
    print_rows(output, "  ", rows);
}

static void print_devices(const struct list_output *output)
{
    struct arena *arena = output->arena;
    const struct listing *listing = output->listing;
    row_list rows = {0};
    *LIST_ADD(arena, rows) =
        (struct row){{"#", "KIND", "DEVICE", "DRIVER", "SELECTOR", "WHY"}, BOLD};
    for (size_t i = 0; i < listing->startup.ranking.platforms.count; i++) {
        const struct ranked_platform *ranked_platform =
            &listing->startup.ranking.platforms.items[i];
        const char *driver =
            distinct_label(arena, &output->listing->startup.drivers, ranked_platform->driver);
        if (!ranked_platform->devices.count)
            *LIST_ADD(arena, rows) =
                (struct row){.cells = {text_format(arena, "%zu", i), "-",
                                       text_format(arena, "(%s)", ranked_platform->platform->name),
                                       driver, "-", "platform with no device"}};
        FOR_EACH (ranked, ranked_platform->devices) {
            struct row row = {
                {text_format(arena, "%zu.%td", i, ranked - ranked_platform->devices.items),
                 kind_word(ranked->candidate.kind), candidate_name(arena, &ranked->candidate),
                 driver,
                 unique_selector(arena, &listing->startup.drivers, listing->startup.candidates,
                                 &ranked->candidate),
                 explain_rank(arena, ranked, &listing->startup.settings.rules)},
                rows.count == 1 ? GREEN : NULL,
            };
            *LIST_ADD(arena, rows) = row;
        }
    }
    if (listing->startup.ranking.platforms.count)
        print_rows(output, "", rows);
    if (!listing->startup.ranking.devices.count)
        buffer_format(arena, output->out,
                      "No OpenCL device is visible to programs. clshim-list --doctor says why.\n");
}

static struct row test_row(const struct list_output *output, const char *number,
                           const struct candidate *candidate)
{
    struct arena *arena = output->arena;
    const struct test_result *test = test_result_of(output, candidate->device);
    bool ok = test->status == TEST_OK;
    const char *outcome = ok ? test_figures_text(arena, test) : test->reason;
    return (struct row){
        {number, candidate_name(arena, candidate), test_status_word(test->status), outcome},
        ok ? NULL : YELLOW};
}

static void print_tests(const struct list_output *output)
{
    const struct ranking *ranking = &output->listing->startup.ranking;
    row_list rows = {0};
    for (size_t i = 0; output->tests.count && i < ranking->platforms.count; i++) {
        ranked_list devices = ranking->platforms.items[i].devices;
        for (size_t j = 0; j < devices.count; j++)
            *LIST_ADD(output->arena, rows) = test_row(
                output, text_format(output->arena, "%zu.%zu", i, j), &devices.items[j].candidate);
    }
    print_section(output, "Tests:", rows);
}

static void print_not_shown(const struct list_output *output, driver_order drivers)
{
    struct arena *arena = output->arena;
    row_list rows = {0}, unanswered = {0};
    FOR_EACH (entry, drivers) {
        const struct driver *driver = *entry;
        const char *label = distinct_label(arena, &output->listing->startup.drivers, driver);
        if (programs_wait_for(&output->listing->startup.settings, driver))
            *LIST_ADD(arena, unanswered) = (struct row){{label, driver->facts.reason}, YELLOW};
        else if (driver->facts.status != DRIVER_WORKS)
            *LIST_ADD(arena, rows) = (struct row){{label, driver->facts.reason},
                                                  driver_has_fault(driver) ? YELLOW : NULL};
        FOR_EACH (ranked, output->listing->startup.ranking.hidden)
            if (ranked->candidate.driver == driver)
                *LIST_ADD(arena, rows) = (struct row){
                    .cells = {label, text_format(
                                         arena, "%s: %s", candidate_name(arena, &ranked->candidate),
                                         explain_rank(arena, ranked,
                                                      &output->listing->startup.settings.rules))}};
    }
    print_section(output,
                  "Programs wait for these, and get their devices if they answer:", unanswered);
    print_section(output, "Not shown to programs:", rows);
}

static void print_drivers(const struct list_output *output, driver_order drivers)
{
    struct arena *arena = output->arena;
    row_list rows = {0};
    FOR_EACH (entry, drivers) {
        const struct driver *driver = *entry;
        const char *time = driver_was_asked(driver)
                               ? text_format(arena, "%5u ms", (unsigned)driver->facts.load_ms)
                               : "       -";
        const char *library = output->verbose
                                  ? driver->real_path
                                  : text_file_name(driver->registrations.items[0].library);
        *LIST_ADD(arena, rows) =
            (struct row){.cells = {distinct_label(arena, &output->listing->startup.drivers, driver),
                                   time, *library ? library : "-", driver_sources(arena, driver)}};
    }
    print_section(output, "Drivers, with load time, library and source:", rows);
}

static void print_messages(const struct list_output *output, driver_order drivers)
{
    struct arena *arena = output->arena;
    row_list rows = {0};
    FOR_EACH (entry, drivers) {
        char *line = text_copy(arena, driver_output(arena, &output->listing->startup, *entry));
        for (line = strtok(line, "\n"); line; line = strtok(NULL, "\n"))
            *LIST_ADD(arena, rows) = (struct row){
                .cells = {distinct_label(arena, &output->listing->startup.drivers, *entry), line}};
    }
    print_section(output, "The last lines that drivers printed as they started:", rows);
}

static void print_details(const struct list_output *output, const char *title, detail_list details)
{
    row_list rows = {0};
    FOR_EACH (detail, details)
        *LIST_ADD(output->arena, rows) =
            (struct row){.cells = {detail->name, *detail->value ? detail->value : NULL}};
    print_section(output, title, rows);
}

void print_table(const struct list_output *output)
{
    struct arena *arena = output->arena;
    const struct listing *listing = output->listing;
    driver_order drivers = drivers_in_order(arena, listing);
    print_devices(output);
    print_tests(output);
    print_not_shown(output, drivers);
    print_drivers(output, drivers);
    if (output->verbose)
        print_messages(output, drivers);
    print_table_notes(output);
    for (size_t i = 0; output->verbose && i < listing->startup.ranking.platforms.count; i++) {
        const struct ranked_platform *ranked_platform =
            &listing->startup.ranking.platforms.items[i];
        print_details(output, text_format(arena, "Platform %zu:", i),
                      platform_details(arena, output->properties, ranked_platform->platform));
        FOR_EACH (ranked, ranked_platform->devices)
            print_details(
                output,
                text_format(arena, "Device %zu.%td:", i, ranked - ranked_platform->devices.items),
                device_details(arena, output->properties, &ranked->candidate));
    }
}

/* Returns the doctor's summary when there is no problem. It claims only what was tested for the
 * program. */
static const char *no_problems_message(struct arena *arena, const struct listing *listing)
{
    const char *first = candidate_name(arena, &listing->startup.ranking.devices.items[0].candidate);
    if (!listing->app)
        return text_format(arena, "No problems found. Programs get %s first.", first);
    FOR_EACH (remark, listing->remarks)
        if (remark->code == PROBLEM_PROGRAM_NOT_TRIED)
            return text_format(
                arena, "%s was not tried. The drivers work alone, and its settings put %s first.",
                listing->app, first);
    return text_format(
        arena,
        "No problems found. The drivers work beside the libraries that %s links, and its settings put %s first.",
        listing->app, first);
}

void print_problems(const struct list_output *output)
{
    struct arena *arena = output->arena;
    const struct listing *listing = output->listing;
    struct buffer *out = output->out;
    FOR_EACH (problem, listing->problems)
        buffer_format(arena, out, "%s%s:%s %s\n  Fix: %s\n\n", output->colour ? YELLOW : "",
                      problem_kinds[problem->code].name, output->colour ? PLAIN : "",
                      text_printable(arena, problem->message), text_printable(arena, problem->fix));
    size_t count = listing->problems.count;
    if (count)
        buffer_format(arena, out, "%zu problem%s found.\n", count, count == 1 ? "" : "s");
    else
        buffer_format(arena, out, "%s\n",
                      text_printable(arena, no_problems_message(arena, listing)));
    FOR_EACH (remark, listing->remarks)
        buffer_format(arena, out, "\nRemark, %s: %s\n  Fix: %s\n", problem_kinds[remark->code].name,
                      text_printable(arena, remark->message), text_printable(arena, remark->fix));
}

static struct row setting_row(struct arena *arena, const struct shown_setting *shown)
{
    static const char *const marks[LINE_STATE_COUNT] = {
        [LINE_OVERRIDDEN] = "  overrides ", [LINE_REFUSED] = "  refused: "};
    const char *mark = marks[shown->state];
    return (struct row){{text_format(arena, "%s%s%s= %s", mark ? mark : "", shown->key,
                                     strcmp(shown->key, ADDING_KEY) == 0 ? "" : " ", shown->value),
                         shown->section
                             ? text_format(arena, "%s, in [%s]", shown->origin, shown->section)
                             : shown->origin},
                        shown->state == LINE_REFUSED ? YELLOW : NULL};
}

void print_settings(const struct list_output *output)
{
    struct arena *arena = output->arena;
    const struct settings *settings = &output->listing->startup.settings;
    row_list own = {0}, others = {0}, files = {0}, variables = {0};
    shown_setting_list shown_settings = settings_explained(arena, settings);
    FOR_EACH (shown, shown_settings) {
        row_list *rows = shown->state == LINE_FOR_OTHER_PROGRAM ? &others : &own;
        *LIST_ADD(arena, *rows) = setting_row(arena, shown);
    }
    FOR_EACH (file, settings->files)
        LIST_ADD(arena, files)->cells[0] = *file;
    variable_list relevant = relevant_variables(arena, settings, (string_list){0});
    FOR_EACH (variable, relevant)
        LIST_ADD(arena, variables)->cells[0] =
            text_format(arena, "%s=%s", variable->name, variable->value);

    struct row title = {{text_format(arena, "Settings for %s:", settings->program)}, BOLD};
    print_rows(output, "", (row_list){&title, .count = 1});
    print_rows(output, "  ", own);
    print_section(output, "For other programs; --app NAME shows what one gets:", others);
    print_section(output, "Config files, weakest first:", files);
    if (!files.count)
        buffer_format(arena, output->out, "\nNo config file is read.\n");
    print_section(output, "Variables that affect a rule or a driver:", variables);
}
