#include "check.h"

#include <stdio.h>

unsigned check_failures;
static uint64_t random_state;

void check_seed(uint64_t seed)
{
    random_state = seed;
}

void check_that(bool holds, const char *file, int line, const char *what)
{
    if (!holds && check_failures++ < 5)
        printf("# %s:%d: %s\n", file, line, what);
}

void check_text(const char *actual, const char *expected, const char *file, int line)
{
    if ((!actual || strcmp(actual, expected) != 0) && check_failures++ < 5)
        printf("# %s:%d: got \"%s\", expected \"%s\"\n", file, line, actual ? actual : "NULL",
               expected);
}

unsigned check_random(unsigned below)
{
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)(random_state >> 33) % below;
}
