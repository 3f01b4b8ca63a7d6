/* GPUs that no platform offers. */
#include "doctor/doctor.h"

#include "os/checkup.h"
#include "policy/adapters.h"
#include "policy/order.h"

#include <string.h>

/* By the best evidence that both have. Where there is none, the vendor must do. */
static bool may_be(const struct device *device, const struct display_device *display)
{
    const struct adapter *adapter = &display->adapter;
    if (!(device->type & TYPE_GPU) || device->vendor_id != adapter->vendor_id)
        return false;
    if (device->pci.known && display->pci.known) {
        struct pci_address pci = device->pci;
        /* AMD's driver reports no domain. */
        pci.domain = pci.domain ? pci.domain : display->pci.domain;
        return order_by_pci(&pci, &display->pci) == 0;
    }
    if (id_is_known(device_luid(device), LUID_SIZE) && id_is_known(adapter->luid, LUID_SIZE))
        return memcmp(device_luid(device), adapter->luid, LUID_SIZE) == 0;
    return !device_pci_id(device) || device_pci_id(device) == adapter->device_id;
}

/* A hidden device is offered all the same, and a driver that was never opened may offer it. */
static bool is_offered(const struct listing *listing, const struct display_device *display)
{
    FOR_EACH (driver, listing->survey.drivers) {
        enum family family = classify_family(driver, NULL);
        if (driver->facts.status == DRIVER_EXCLUDED &&
            (family == FAMILY_HARDWARE_MAKER || family == FAMILY_RUSTICL))
            return true;
        FOR_EACH (platform, driver->facts.platforms)
            FOR_EACH (device, platform->devices)
                if (display ? may_be(device, display) : is_gpu(classify_kind(family, device)))
                    return true;
    }
    return false;
}

static const char *advice_for(struct arena *arena, const struct listing *listing,
                              enum vendor vendor)
{
    FOR_EACH (problem, listing->problems)
        if (problem->code == PROBLEM_UNREGISTERED_DRIVER || problem->code == PROBLEM_NO_PERMISSION)
            return text_format(arena, "Mend the %s problem first. If this one stays: %s",
                               problem_code_word(problem->code), checkup_driver_advice(vendor));
    return checkup_driver_advice(vendor);
}

void check_gpus(struct arena *arena, struct listing *listing)
{
    static const char *const makers[VENDOR_QUALCOMM + 1] = {
        [VENDOR_INTEL] = "Intel", [VENDOR_AMD] = "AMD", [VENDOR_NVIDIA] = "NVIDIA"};
    display_list displays = checkup_display_devices(arena);
    FOR_EACH (display, displays) {
        /* Servers' and virtual machines' display chips have no OpenCL driver to install. */
        enum vendor vendor = classify_vendor_id(display->adapter.vendor_id);
        if (!makers[vendor] || is_offered(listing, display))
            continue;
        problem_add(arena, &listing->problems, PROBLEM_GPU_WITHOUT_DRIVER,
                    text_format(arena, "No OpenCL platform offers the %s GPU %04x:%04x%s%s.",
                                makers[vendor], display->adapter.vendor_id,
                                display->adapter.device_id, display->pci.known ? " at " : "",
                                display->pci.known ? pci_address_text(arena, &display->pci) : ""),
                    advice_for(arena, listing, vendor));
    }
    const char *wsl_advice = checkup_wsl_advice(arena);
    if (wsl_advice && !is_offered(listing, NULL))
        problem_add(arena, &listing->problems, PROBLEM_GPU_WITHOUT_DRIVER,
                    "This is WSL, and no OpenCL platform offers the GPU that Windows lends it.",
                    wsl_advice);
}
