/* The request and the reply that a tool and clshim-probe exchange to test a device. */
#pragma once

#include "base/hash.h"
#include "policy/inventory.h"

/* The option that makes clshim-probe test a device. Its value is "PLATFORM.DEVICE.FINGERPRINT": two
 * indexes and a hex number. */
#define TASK_TEST "--test"

enum test_status {
    TEST_OK,
    TEST_WRONG_RESULT,
    TEST_FAILED,
    TEST_CRASHED,
    TEST_HUNG,
    TEST_NO_COMPILER,
    TEST_STATUS_COUNT
};

/* The body of the reply is this struct, followed by the reason for a failure as text. */
struct test_reply {
    uint32_t status;
    float gflops, gb_per_s;
};

/* A hash that identifies the device, in case its driver lists devices in another order in the next
 * process. */
static inline uint32_t device_fingerprint(const struct platform *platform,
                                          const struct device *device)
{
    const struct pci_address *pci = &device->pci;
    uint64_t hash = hash_text(hash_text(HASH_START, platform->name), device->name);
    if (pci->known)
        hash = HASH_NUMBERS(hash, pci->domain, pci->bus, pci->device, pci->function);
    hash = hash_bytes(hash_bytes(hash, device->uuid, UUID_SIZE), device->luid, LUID_SIZE);
    return (uint32_t)(hash >> 32 ^ hash);
}
