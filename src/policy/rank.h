/* From an inventory and rules to an order, with the reason for each position. */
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
    ranked_list devices; /* of all platforms, best first */
    ranked_list hidden;
};

/* The result points into the candidates' drivers, and into rules. */
struct ranking rank(struct arena *arena, candidate_list candidates, const struct rules *rules);

/* Those of the devices that match, in the rule's order and then by rank. */
ranked_list ranking_select(struct arena *arena, ranked_list devices, const struct rule *rule,
                           const struct rules *rules);

/* Whether the rules hide a driver that is not open, or a device that is expected of it, whatever
 * the driver would say. */
bool rules_exclude(const struct rules *rules, struct candidate unopened, struct ranked_device *why);
/* Orders drivers as far as their names allow, for opening those that nothing is known about. */
ranked_list rank_unopened(struct arena *arena, const driver_list *drivers,
                          const struct rules *rules);
