/* Decides whether a fix is good enough to recommend, and puts it into words. */
#pragma once

#include "doctor/experiments.h"

/* Tries the fix. It is good if it loses no device, and adds a device, meets a rule or registers an
 * adopted driver. A good fix is accepted, so that later experiments start from it, and is returned
 * in whole sentences. Otherwise returns NULL. */
const char *recommend_fix(struct arena *arena, struct doctor *doctor, struct fix proposal);
/* Returns "loses NAME", or NULL if no device is lost. */
const char *describe_loss(struct arena *arena, const struct startup *before,
                          const struct startup *after);
/* Returns the instructions for the fix, without saying whether it works. */
const char *describe_fix(struct arena *arena, const struct doctor *doctor, struct fix proposal);
/* Returns the change that appends entries to a variable whose current entries are list. */
struct variable_change change_to_extend(struct arena *arena, const char *variable, string_list list,
                                        string_list entries);
