/* Makes selectors for users to copy into a rule. Each is checked with the matcher that rules
 * use. */
#pragma once

#include "policy/candidate.h"

/* Returns the simplest selector that matches only this device, and survives a reboot and an
 * update. */
const char *unique_selector(struct arena *arena, const driver_list *drivers, candidate_list all,
                            const struct candidate *candidate);
/* Returns the device's name with its address. Without an address, it adds a selector if another
 * device has the same name. */
const char *unique_label(struct arena *arena, const driver_list *drivers, candidate_list all,
                         const struct candidate *candidate);
const char *unique_driver_selector(struct arena *arena, const driver_list *drivers,
                                   const struct driver *driver);

/* These functions return NULL if the value is unknown. */
const char *address_text(struct arena *arena, const struct candidate *candidate);
const char *id_text(struct arena *arena, const uint8_t *id, size_t size);
/* Returns VENDOR:DEVICE, as the id: selector takes it. */
const char *pci_id_text(struct arena *arena, const struct adapter *adapter);
