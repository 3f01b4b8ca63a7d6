#include "check.h"

#include <stdio.h>

static struct {
    const char *name;
    void (*run)(struct arena *, void *);
} tests[256];
static unsigned test_count, failures;
static uint64_t random_state;

void check_register(const char *name, void (*test)(struct arena *, void *))
{
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void check_that(bool holds, const char *file, int line, const char *what)
{
    if (!holds && failures++ < 5)
        printf("# %s:%d: %s\n", file, line, what);
}

void check_text(const char *actual, const char *expected, const char *file, int line)
{
    if ((!actual || strcmp(actual, expected) != 0) && failures++ < 5)
        printf("# %s:%d: got \"%s\", expected \"%s\"\n", file, line, actual ? actual : "NULL",
               expected);
}

unsigned check_random(unsigned below)
{
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)(random_state >> 33) % below;
}

int main(void)
{
    bool all_passed = true;
    printf("1..%u\n", test_count);
    for (unsigned i = 0; i < test_count; i++) {
        struct arena arena = {0};
        failures = 0;
        random_state = 2026;
        bool passed = arena_try(&arena, tests[i].run, NULL) && !failures;
        arena_free(&arena);
        printf("%sok %u - %s\n", passed ? "" : "not ", i + 1, tests[i].name);
        all_passed &= passed;
    }
    return !all_passed;
}
