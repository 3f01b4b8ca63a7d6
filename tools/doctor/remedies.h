/* Which fixes are fit to give, and their words. */
#pragma once

#include "doctor/lab.h"

/* The fix in whole sentences, if it was tried, loses no device, and gains a device, meets a rule or
 * registers an adopted driver. The lab then goes on from it. Otherwise NULL. */
const char *prescribe(struct arena *arena, struct lab *lab, struct remedy remedy);
/* "loses NAME", or NULL if no device is lost. */
const char *harm_of(struct arena *arena, const struct startup *before, const struct startup *after);
/* What to do, with no word on whether it works. */
const char *remedy_text(struct arena *arena, const struct lab *lab, struct remedy remedy);
/* The change that adds entries to a variable whose list is now that. */
struct change change_to_extend(struct arena *arena, const char *variable, string_list list,
                               string_list entries);
