#include "policy/classify.h"

#include "base/pattern.h"

#include <string.h>

static enum vendor vendor_of(const struct known_vendor *known)
{
    return known ? known->vendor : VENDOR_OTHER;
}

enum vendor classify_vendor_id(uint32_t vendor_id)
{
    return vendor_of(known_vendor_with_id(vendor_id));
}

bool is_software_vendor(uint32_t vendor_id)
{
    return known_vendor_with_id(vendor_id) && known_vendor_with_id(vendor_id)->id_means_software;
}

/* Looks up the maker by id, and then by name, since several makers of GPUs that are not on PCI
 * report a model number as their vendor id. */
static const struct known_vendor *maker_of(const struct platform *platform,
                                           const struct device *device)
{
    const struct known_vendor *known = known_vendor_with_id(device->vendor_id);
    if (known || !(device->type & TYPE_GPU))
        return known;
    return known_vendor_named(*device->vendor ? device->vendor : platform->vendor);
}

enum kind classify_kind(const struct driver *driver, const struct platform *platform,
                        const struct device *device)
{
    bool claims_both = (device->type & TYPE_CPU) && (device->type & TYPE_GPU);
    if (claims_both || driver_has_trait(driver, platform, TRAIT_EMULATOR) ||
        is_software_vendor(device->vendor_id))
        return KIND_SOFTWARE;
    if (device->type & TYPE_CPU)
        return KIND_CPU;
    if (!(device->type & TYPE_GPU))
        return KIND_ACCELERATOR;
    enum vendor maker = vendor_of(maker_of(platform, device));
    return device->unified_memory || is_integrated_by_name(maker, device->name) ||
                   is_integrated_by_name(maker, device->board_name)
               ? KIND_IGFX
               : KIND_DGFX;
}

enum vendor classify_vendor(const struct driver *driver, const struct platform *platform,
                            const struct device *device)
{
    if (device && is_gpu(classify_kind(driver, platform, device)))
        return vendor_of(maker_of(platform, device));
    return vendor_of(known_vendor_named(platform->vendor));
}

bool platform_is_from_device_maker(const struct platform *platform, const struct device *device)
{
    enum vendor maker = vendor_of(maker_of(platform, device));
    return maker != VENDOR_OTHER && maker == vendor_of(known_vendor_named(platform->vendor));
}

/* Strips the suffix in brackets, in which Mesa gives versions and Intel's driver gives the PCI
 * id. */
const char *classify_product(struct arena *arena, const struct device *device)
{
    char *name = text_copy(arena, *device->board_name ? device->board_name : device->name);
    char *suffix = strstr(name, " [0x") ? strrchr(name, '[') : strrchr(name, '(');
    if (suffix && suffix > name && suffix[-1] == ' ' && strcspn(suffix, ")]") + 1 == strlen(suffix))
        suffix[-1] = '\0';
    return name + (nocase_starts_with(name, "Mesa ") ? strlen("Mesa ") : 0);
}

uint32_t next_model_number(const char **cursor)
{
    enum { MOST_LETTERS = 2, LEAST_DIGITS = 3 };
    for (const char *word = *cursor; word && (word = strpbrk(word, " /"));) {
        const char *digits = ++word;
        while (digits < word + MOST_LETTERS && *digits >= 'A' && *digits <= 'Z')
            digits++;
        uint32_t number, series = digits == word + 1 ? (uint32_t)*word << 24 : 0;
        if (strspn(digits, "0123456789") >= LEAST_DIGITS &&
            text_read_number(&digits, 10, UINT32_MAX, &number)) {
            *cursor = digits;
            return series | number;
        }
    }
    return 0;
}

uint32_t model_number(const char *product)
{
    return next_model_number(&product);
}

/* Mesa's UUID for an Intel GPU holds the vendor, device, revision and domain in two bytes each,
 * then the bus, slot and function in one byte each, then zeros. Older releases give a hash. */
static void read_mesa_uuid(const uint8_t *uuid, struct adapter *ids)
{
    enum { USED_BYTES = 11 };
    if ((uint32_t)(uuid[0] | uuid[1] << 8) != ids->vendor_id ||
        id_is_known(uuid + USED_BYTES, UUID_SIZE - USED_BYTES))
        return;
    ids->device_id = (uint32_t)(uuid[2] | uuid[3] << 8);
    if (!ids->pci.known)
        ids->pci = (struct pci_address){true, (uint32_t)(uuid[6] | uuid[7] << 8), uuid[8], uuid[9],
                                        .function = uuid[10]};
}

struct adapter classify_ids(const struct driver *driver, const struct platform *platform,
                            const struct device *device)
{
    struct adapter ids = {
        .vendor_id = device->vendor_id, .device_id = device->device_id, .pci = device->pci};
    memcpy(ids.luid, device->luid, LUID_SIZE);
    if (classify_vendor_id(ids.vendor_id) != VENDOR_INTEL ||
        !driver_has_trait(driver, platform, TRAIT_LISTS_BY_NODE))
        return ids;
    /* Mesa 25.0 and earlier report 00:02.0, the integrated GPU's address, for every Intel GPU. */
    if (pci_is_at(&ids.pci, &(struct pci_address){.known = true, .device = 2}))
        ids.pci = (struct pci_address){0};
    read_mesa_uuid(device->uuid, &ids);
    return ids;
}
