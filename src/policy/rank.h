/* Ranks devices by the rules, and records the reason for each position. */
#pragma once

#include "policy/ranked.h"
#include "policy/settings.h"

struct ranked_platform {
    const struct driver *driver;
    const struct platform *platform;
    ranked_list devices;
};

struct ranking {
    LIST(struct ranked_platform) platforms;
    ranked_list devices; /* the shown devices of all platforms, best first */
    ranked_list hidden;
};

/* The result points into the candidates' drivers and into the rules, which must outlive it. */
struct ranking rank(struct arena *arena, candidate_list candidates, const struct rules *rules);

/* Returns the devices that match the rule, in the order of its selectors and then by rank. */
ranked_list ranking_select(struct arena *arena, ranked_list devices, const struct rule *rule,
                           const struct rules *rules);

/* Whether the rules hide an unopened driver, or a device that it is expected to offer, whatever the
 * driver would report. */
bool rules_exclude(const struct rules *rules, struct candidate unopened, struct ranked_device *why);
/* Ranks unopened drivers as far as their names allow. This gives the order in which to open
 * them. */
ranked_list rank_unopened(struct arena *arena, const driver_list *drivers,
                          const struct rules *rules);
