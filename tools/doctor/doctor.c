#include "doctor/doctor.h"

#include "common/config_check.h"
#include "doctor/checks.h"
#include "doctor/missing_gpus.h"

enum check_time { EVERY_RUN, FULL_RUN };

static const struct {
    void (*run)(struct arena *arena, struct doctor *doctor);
    enum check_time when;
} checks[] = {
#define CHECK(function, when) {function, when},
#include "doctor/check_table.h"
};

static void run_checks(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    listing->problems = listing->startup.settings.problems;
    LIST_UNSHARE(arena, listing->problems);
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (doctor->is_full_run || checks[i].when == EVERY_RUN)
            checks[i].run(arena, doctor);
}

void diagnose_startup(struct arena *arena, struct listing *listing)
{
    check_config(arena, &listing->startup);
    run_checks(arena, &(struct doctor){listing, .current = &listing->startup});
}

void diagnose_machine(struct arena *arena, struct listing *listing)
{
    struct doctor doctor = experiments_begin(arena, listing);
    run_checks(arena, &doctor);
    experiments_end(&doctor);
}

bool gpu_is_missing(struct arena *arena, const struct listing *listing)
{
    struct doctor doctor = {.system = os_describe_system(arena), .current = &listing->startup};
    return any_gpu_is_missing(arena, &doctor);
}
