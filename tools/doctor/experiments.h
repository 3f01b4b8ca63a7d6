/* The state of the doctor's run, and its experiments. An experiment probes the drivers to find what
 * programs would get after a fix. Each starts from the machine as the fixes accepted so far would
 * leave it, so that no fix undoes another. */
#pragma once

#include "common/listing.h"
#include "discovery/installed.h"
#include "system/doctor_support.h"

struct installed_driver {
    const struct known_driver *known;
    const char *path;
};

typedef LIST(struct installed_driver) installed_list;

struct doctor {
    struct listing *listing; /* the machine as it is, and the findings */
    struct system system;
    installed_list installed; /* the known drivers on disk, registered or not */
    bool is_full_run;         /* if false, system and installed are empty too */

    const struct startup *current; /* the machine after the fixes accepted so far */
    variable_change_list changes;  /* the variables that those fixes change */
    string_list explained;         /* the libraries of the drivers that a finding covers */

    /* The probes since the last accepted fix, so that none is run twice. */
    LIST(struct experiment_result {
        const char *key; /* the library and the changes */
        struct facts facts;
    }) results;
    uint64_t time_left_ms; /* 0 if nothing can be tried */
    const char *scratch_folder;
};

/* A fix in a form that can be tried: variables to change, and drivers to register. */
struct fix {
    variable_change_list changes;
    installed_list to_register;
};

struct doctor experiments_begin(struct arena *arena, struct listing *listing);
void experiments_end(struct doctor *doctor);
/* Returns a folder that drivers may write to until experiments_end, or NULL if none can be made. */
const char *experiments_scratch_folder(struct arena *arena, struct doctor *doctor);
/* Returns the variable's value in this process, or NULL. Unlike os_variable it also returns an
 * empty value, since an empty mask hides every device. */
const char *process_variable(struct arena *arena, const char *name);
/* Returns the variable's value after the fixes so far, which may be empty, or NULL if it is unset.
 */
const char *variable_after_fixes(struct arena *arena, const struct doctor *doctor,
                                 const char *name);
/* Whether the driver read the variable, or may have read it where the probe cannot see that. */
bool driver_may_read(const struct driver *driver, const char *variable);
/* Returns the driver in the list that has the same library, or NULL. */
const struct driver *find_same_driver(driver_list drivers, const struct driver *driver);

/* Probes one driver with these further changes. The status is DRIVER_UNASKED if it could not be
 * probed. */
struct facts probe_with_changes(struct arena *arena, struct doctor *doctor,
                                const struct driver *driver, variable_change_list changes);
/* Returns the machine after the fix, with its devices ranked, or NULL if the fix could not be
 * tried. */
const struct startup *try_fix(struct arena *arena, struct doctor *doctor, struct fix proposal);
/* Makes the outcome of try_fix the starting point of later experiments. */
void accept_fix(struct arena *arena, struct doctor *doctor, const struct startup *outcome,
                variable_change_list changes);

/* Records that a finding covers the driver's fault or its lack of devices, so that no other finding
 * repeats that. */
void mark_driver_explained(struct arena *arena, struct doctor *doctor, const struct driver *driver);
bool driver_is_explained(const struct doctor *doctor, const struct driver *driver);
