/* The part of common/device_test.h that runs in clshim-probe. */
#pragma once

#include "driver/open.h"

/* Tests the device that target names, and sends the result. driver is NULL if it did not open. */
void send_test_result(struct arena *arena, const struct open_driver *driver,
                      const struct facts *facts, const char *target);
