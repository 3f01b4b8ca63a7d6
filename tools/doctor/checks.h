/* The header that every check includes. It declares the checks of check_table.h. */
#pragma once

#include "doctor/experiments.h"
#include "doctor/findings.h"

/* A check that has no row in the table would never run, so that is made a build error. */
#pragma GCC diagnostic error "-Wmissing-prototypes"

#define CHECK(function, when) void function(struct arena *arena, struct doctor *doctor);
#include "doctor/check_table.h"
