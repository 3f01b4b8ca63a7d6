#include "policy/builds.h"

#include "base/hash.h"
#include "base/pattern.h"

/* Whether the SONAME identifies the driver. Unrelated drivers that also act as a loader (clvk,
 * Mali) all have the loader's SONAME. */
static bool has_own_soname(const struct driver *driver)
{
    return *driver->facts.soname && !nocase_starts_with(driver->facts.soname, "libOpenCL");
}

static struct map_key key_of(const struct driver *driver, struct pci_address pci)
{
    pci.lacks_domain = false;
    struct gpu_attribute address = address_attribute(&pci);
    return MAP_KEY(hash_text(HASH_START, driver->facts.soname), address.value, address.more);
}

static void add_address(struct arena *arena, struct builds *builds, const struct driver *driver,
                        struct pci_address pci)
{
    const struct driver **first =
        map_get(arena, &builds->first_build, key_of(driver, pci), sizeof *first);
    if (!*first)
        *first = driver;
}

void builds_add(struct arena *arena, struct builds *builds, const struct driver *driver)
{
    if (!has_own_soname(driver) || map_find(&builds->drivers, MAP_KEY((uintptr_t)driver)))
        return;
    map_get(arena, &builds->drivers, MAP_KEY((uintptr_t)driver), 1);
    add_address(arena, builds, driver, (struct pci_address){0});
    FOR_EACH (platform, driver->facts.platforms)
        FOR_EACH (device, platform->devices)
            add_address(arena, builds, driver, classify_ids(driver, platform, device).pci);
}

/* Compares by PCI address, so that a card which only the lower-ranked build supports stays
 * visible. */
const struct driver *better_build(const struct builds *builds, const struct candidate *candidate)
{
    const struct driver *driver = candidate->driver;
    if (!has_own_soname(driver))
        return NULL;
    struct pci_address pci = {0};
    if (candidate->device && !driver_has_trait(driver, NULL, TRAIT_ONE_BUILD))
        pci = classify_ids(driver, candidate->platform, candidate->device).pci;
    const struct driver **first = map_find(&builds->first_build, key_of(driver, pci));
    return first && *first != driver ? *first : NULL;
}

static bool is_registered_by_an_adapter(const struct driver *driver)
{
    FOR_EACH (registration, driver->registrations)
        if (registration->adapter.device_id || adapter_has_luid(&registration->adapter))
            return true;
    return false;
}

bool adapters_register_two_builds(const driver_list *drivers)
{
    FOR_EACH (driver, *drivers)
        for (const struct driver *other = drivers->items;
             other < driver && is_registered_by_an_adapter(driver); other++)
            if (is_registered_by_an_adapter(other) &&
                nocase_equal(text_file_name(driver->real_path), text_file_name(other->real_path)))
                return true;
    return false;
}
