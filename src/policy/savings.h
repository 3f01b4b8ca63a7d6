/* Two cases in which start-up saves work: a driver need not be opened, or need not list its devices
 * yet. Both are decided from the rules, the system's list of GPUs and the other drivers' facts, so
 * every process decides in the same way. */
#pragma once

#include "policy/rank.h"

/* Whether this is a GPU maker's driver and the rules hide every device that it could offer. The
 * driver then need not be opened, and its GPUs are not woken. all_gpus must list every GPU of the
 * machine, or else be empty. */
bool rules_hide_all_it_offers(const struct rules *rules, const struct driver *driver,
                              adapter_list all_gpus, struct ranked_device *why);

/* Whether an open driver is listed after the others, because it starts threads. That holds for
 * PoCL, and for rusticl if it has the only platform, which no other loader would list either. */
bool is_listed_last(const struct driver *driver, const driver_list *drivers);

/* Returns the driver that is listed last, whose listing may be put off until after start-up.
 * Returns NULL if there is none, or if there is more than one such platform. */
struct driver *driver_to_list_later(const driver_list *drivers);

/* Whether that driver's platform would be visible and come after every other visible device,
 * whatever devices it has. It then need not list them until the program asks, and until then the
 * program can fork. Only the other drivers' part of the ranking is read. closed_makers has the
 * makers whose drivers are not opened, as bits indexed by enum vendor. */
bool can_list_later(const struct driver *driver, const struct ranking *ranking,
                    adapter_list adapters, unsigned closed_makers, const struct rules *rules);
