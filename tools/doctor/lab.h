/* Experiments: what programs would get after a fix, found by probing. Each starts from the machine
 * as the fixes given so far would leave it, so none undoes another. */
#pragma once

#include "common/listing.h"
#include "discovery/installed.h"
#include "system/doctor_support.h"

struct installed_driver {
    const struct known_driver *known;
    const char *path;
};

typedef LIST(struct installed_driver) installed_list;

struct lab {
    struct listing *listing; /* the machine as it is, and where the problems go */
    struct system system;
    installed_list installed;

    const struct startup *now; /* after the fixes given so far */
    change_list changes;       /* the variables that those set */
    string_list explained;     /* the libraries of the drivers whose state a finding has named */

    LIST(struct lab_result {
        const char *experiment;
        struct facts facts;
    }) results;
    uint64_t left_ms; /* 0 if nothing can be tried */
    const char *scratch_folder;
};

struct remedy {
    change_list changes;
    installed_list to_register;
};

struct lab lab_open(struct arena *arena, struct listing *listing);
void lab_close(struct lab *lab);
/* One that drivers may write to until the lab closes; NULL if none can be made. */
const char *lab_scratch_folder(struct arena *arena, struct lab *lab);
/* This process's value, or NULL. Unlike os_variable it gives an empty one, which can hide every
 * device. */
const char *own_variable(struct arena *arena, const char *name);
/* The value that the fixes so far leave it with, which may be empty; NULL if it is unset. */
const char *lab_variable(struct arena *arena, const struct lab *lab, const char *name);
/* Whether the driver read the variable, or may have done so unseen. */
bool driver_may_heed(const struct driver *driver, const char *variable);
/* The one of them that has the same library, or NULL. */
const struct driver *same_file_in(driver_list drivers, const struct driver *driver);

/* One driver. The status is DRIVER_UNASKED if that could not be tried. */
struct facts lab_probe(struct arena *arena, struct lab *lab, const struct driver *driver,
                       change_list changes);
/* The whole machine, ranked; NULL if that could not be tried. */
const struct startup *lab_try(struct arena *arena, struct lab *lab, struct remedy remedy);
/* Later experiments start from there. */
void lab_accept(struct arena *arena, struct lab *lab, const struct startup *outcome,
                change_list changes);

/* For a finding that names a driver's fault or its lack of devices, so that no other repeats it. */
void lab_note_explained(struct arena *arena, struct lab *lab, const struct driver *driver);
bool lab_has_explained(const struct lab *lab, const struct driver *driver);
