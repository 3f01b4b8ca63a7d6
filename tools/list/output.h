/* The formats in which clshim-list prints, and the data that they print. */
#pragma once

#include "common/device_test.h"
#include "list/properties.h"

struct list_output {
    struct arena *arena;
    const struct listing *listing;
    property_table properties; /* This is empty without --verbose. */
    test_results tests;        /* This is empty without --test. */
    bool verbose, colour;
    struct buffer *out;
};

/* Returns the device's test result, or NULL without --test. */
static inline const struct test_result *test_result_of(const struct list_output *output,
                                                       const struct device *device)
{
    for (size_t i = 0; i < output->tests.count; i++)
        if (output->listing->startup.ranking.devices.items[i].candidate.device == device)
            return &output->tests.items[i];
    return NULL;
}

/* Text for people, in text_output.c. */
void print_table(const struct list_output *output);
void print_problems(const struct list_output *output);
void print_settings(const struct list_output *output);
/* The notes under the table, in table_notes.c. print_index_warnings returns true if it printed any.
 * print_table_notes prints all the notes, those warnings included. */
bool print_index_warnings(const struct list_output *output);
void print_table_notes(const struct list_output *output);
/* JSON for programs, in json_output.c. */
void print_json(const struct list_output *output);
void print_settings_json(const struct list_output *output);
/* The bug report, in report.c. It also probes the drivers that the rules exclude. */
void print_report(const struct list_output *output);
