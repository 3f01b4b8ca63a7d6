#include "clshim-probe/device_test.h"

#include "clshim-probe/channel.h"
#include "clshim-probe/test_kernels.h"
#include "driver/devices.h"

/* Finds the device that target names by its fingerprint. Devices with the same fingerprint are told
 * apart by their indexes. */
static void find_device(struct test_session *session, const struct open_driver *driver,
                        const struct facts *facts, const char *target)
{
    uint32_t platform_index, device_index, fingerprint;
    if (!text_read_number(&target, 10, MAX_PLATFORMS, &platform_index) || *target++ != '.' ||
        !text_read_number(&target, 10, MAX_DEVICES, &device_index) || *target++ != '.' ||
        !text_to_number(target, 16, UINT32_MAX, &fingerprint))
        session_fail(session, TEST_FAILED, "no device was named");
    size_t matches = 0;
    for (size_t p = 0; p < driver->platforms.count; p++) {
        const struct open_platform *platform = &driver->platforms.items[p];
        struct device_handles handles;
        if (driver_get_handles(platform, &handles) != CL_SUCCESS)
            driver_get_handles(platform, &handles); /* retry, as the listing did */
        device_list devices = driver_query_devices(session->arena, platform, &handles);
        for (size_t d = 0; d < devices.count; d++) {
            if (device_fingerprint(&facts->platforms.items[p], &devices.items[d]) != fingerprint)
                continue;
            session->query = (struct query){session->arena, platform->calls, platform->handle,
                                            .device = handles.items[d]};
            if (p == platform_index && d == device_index)
                return;
            matches++;
        }
    }
    if (matches != 1)
        session_fail(session, TEST_FAILED, "the driver no longer lists this device");
}

void send_test_result(struct arena *arena, const struct open_driver *driver,
                      const struct facts *facts, const char *target)
{
    struct test_session session = {.arena = arena};
    if (facts->status != DRIVER_WORKS)
        session_fail(&session, is_fatal(facts->status) ? TEST_CRASHED : TEST_FAILED, facts->reason);
    channel_enter_stage("listing devices");
    find_device(&session, driver, facts, target);
    session_begin(&session);
    struct test_reply reply = measure_device(&session);
    session_end(&session);
    channel_send_body((const char *)&reply, sizeof reply);
}
