/* The checks behind doctor.h. Those that take a lab pass over what an earlier fix would mend. */
#pragma once

#include "doctor/lab.h"

void check_probe(struct arena *arena, struct listing *listing);
void check_named_paths(struct arena *arena, struct listing *listing);
void check_vendor_variables(struct arena *arena, struct lab *lab);
/* If a driver crashes or hangs, that is looked into first, and the drivers that a variable sets
 * aside are left to this. */
void check_vendor_variables_after_crash(struct arena *arena, struct lab *lab);
/* The drivers that clshim has adopted, or else the others. */
void check_unregistered(struct arena *arena, struct lab *lab, bool adopted);
void check_variables(struct arena *arena, struct lab *lab);
/* Without a lab it starts no probe. */
void check_drivers(struct arena *arena, struct listing *listing, const struct lab *lab);
/* The crashes and hangs that programs would meet only after the other fixes. */
void check_drivers_that_fixes_bring(struct arena *arena, const struct lab *lab);
void check_cache(struct arena *arena, struct listing *listing);
void check_conflicts(struct arena *arena, struct listing *listing);
/* GPUs that their maker's driver fails to offer, and then all the others that are missing. */
void check_makers_drivers(struct arena *arena, struct lab *lab);
void check_gpus(struct arena *arena, struct lab *lab);
/* Without a lab it starts no probe. */
void check_rules(struct arena *arena, struct listing *listing, struct lab *lab);
/* With --app: tries each driver beside the libraries that the program brings. */
void check_program(struct arena *arena, struct lab *lab);
/* Says why a driver offers no device, where no problem does. */
void remark_on_idle_drivers(struct arena *arena, struct lab *lab);
void check_loader(struct arena *arena, struct listing *listing);
void check_layer(struct arena *arena, struct listing *listing);
void make_remarks(struct arena *arena, struct listing *listing);

/* The unsettings that bring the driver more devices. */
change_list variables_in_the_way(struct arena *arena, struct lab *lab, const struct driver *driver);
/* A space and a sentence that names the driver's variables, if there was no time or no probe to
 * try it without them; else "". */
const char *untried_variables(struct arena *arena, const struct lab *lab,
                              const struct driver *driver);
