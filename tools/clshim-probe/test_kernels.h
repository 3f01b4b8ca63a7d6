/* The kernels that test a device, their expected results, and their timing. */
#pragma once

#include "clshim-probe/test_session.h"

/* Call session_begin first. Returns only if every result was right. */
struct test_reply measure_device(struct test_session *session);
