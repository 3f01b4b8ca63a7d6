#include "check.h"

#include <stdio.h>

static struct {
    const char *name;
    void (*run)(struct arena *, void *);
} tests[256];
static unsigned test_count;

void check_register(const char *name, void (*test)(struct arena *, void *))
{
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

int main(void)
{
    bool all_passed = true;
    printf("1..%u\n", test_count);
    for (unsigned i = 0; i < test_count; i++) {
        struct arena arena = {0};
        check_failures = 0;
        check_seed(2026);
        bool passed = arena_try(&arena, tests[i].run, NULL) && !check_failures;
        arena_free(&arena);
        printf("%sok %u - %s\n", passed ? "" : "not ", i + 1, tests[i].name);
        all_passed &= passed;
    }
    return !all_passed;
}
