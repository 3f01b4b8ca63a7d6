/* Unit tests that print TAP, on Linux and Windows alike. */
#pragma once

#include "base/text.h"

#include <string.h>

/* Defines a test, which has an `arena`, and registers it. */
#define TEST(name)                                                                                 \
    static void name(struct arena *arena, void *unused);                                           \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        check_register(#name, name);                                                               \
    }                                                                                              \
    static void name(__attribute__((unused)) struct arena *arena,                                  \
                     __attribute__((unused)) void *unused)

#define CHECK(condition) check_that(condition, __FILE__, __LINE__, #condition)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

void check_register(const char *name, void (*test)(struct arena *, void *));
void check_that(bool holds, const char *file, int line, const char *what);
void check_text(const char *actual, const char *expected, const char *file, int line);

extern unsigned check_failures;

/* From one seed, the same numbers on every system. */
void check_seed(uint64_t seed);
unsigned check_random(unsigned below);
