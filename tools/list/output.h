/* What clshim-list prints. */
#pragma once

#include "common/device_test.h"
#include "list/properties.h"

struct page {
    struct arena *arena;
    const struct listing *listing;
    description details; /* empty without --verbose */
    test_results tests;  /* empty without --test */
    bool verbose, colour;
    struct buffer *out;
};

/* NULL without --test. */
static inline const struct test_result *test_of(const struct page *page,
                                                const struct device *device)
{
    for (size_t i = 0; i < page->tests.count; i++)
        if (page->listing->startup.ranking.devices.items[i].candidate.device == device)
            return &page->tests.items[i];
    return NULL;
}

/* For people, in table.c. */
void print_table(const struct page *page);
void print_problems(const struct page *page);
void print_settings(const struct page *page);
/* In hints.c. The first is true if it printed any; the second includes it. */
bool print_index_hints(const struct page *page);
void print_hints(const struct page *page);
/* For programs, in json.c. */
void print_json(const struct page *page);
void print_settings_json(const struct page *page);
/* In report.c. It probes the drivers that the rules keep closed. */
void print_report(const struct page *page);
