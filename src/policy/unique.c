#include "policy/unique.h"

#include "policy/explain.h"

#include <string.h>

const char *address_text(struct arena *arena, const struct candidate *candidate)
{
    const struct pci_address *pci = &candidate->identity.pci;
    return pci->known && !domain_is_in_doubt(candidate) ? pci_address_text(arena, pci) : NULL;
}

const char *id_text(struct arena *arena, const uint8_t *id, size_t size)
{
    if (!id_is_known(id, size))
        return NULL;
    struct buffer text = {0};
    for (size_t i = 0; i < size; i++) {
        bool dash = size == UUID_SIZE && i >= 4 && i <= 10 && i % 2 == 0;
        buffer_format(arena, &text, "%s%02x", dash ? "-" : "", id[i]);
    }
    return text.bytes;
}

const char *pci_id_text(struct arena *arena, const struct adapter *adapter)
{
    return adapter->device_id
               ? text_format(arena, "%04x:%04x", adapter->vendor_id, adapter->device_id)
               : NULL;
}

/* Returns a selector that matches this text. A ? replaces each character that has a special meaning
 * in a rule or a config file. */
static const char *pattern_for(struct arena *arena, const char *prefix, const char *text)
{
    struct buffer pattern = {0};
    buffer_format(arena, &pattern, "%s:", prefix);
    while (*text) {
        uint32_t character;
        size_t length = text_decode(text, &character);
        bool plain = character >= ' ' && character < 0x7F && !strchr(",+*#;\"'`", *text);
        buffer_add(arena, &pattern, plain ? text : "?", 1);
        text += length ? length : 1;
    }
    return pattern.bytes;
}

/* Whether the selector matches this device and no other. Hidden devices count too, and so does an
 * unopened driver that is certain to match. */
static bool matches_only(struct arena *arena, const driver_list *drivers, candidate_list all,
                         const struct candidate *candidate, const char *text)
{
    struct rule rule = rule_from(arena, text);
    FOR_EACH (driver, *drivers)
        if (driver->facts.status == DRIVER_EXCLUDED &&
            rule_match(&rule, &(struct candidate){.driver = driver}, MATCH_YES))
            return false;
    FOR_EACH (other, all)
        if (other->device && other->device != candidate->device &&
            rule_match(&rule, other, MATCH_MAYBE))
            return false;
    return rule_match(&rule, candidate, MATCH_YES) != NULL;
}

const char *unique_driver_selector(struct arena *arena, const driver_list *drivers,
                                   const struct driver *driver)
{
    const char *const candidates[] = {driver_label(arena, driver),
                                      driver->registrations.items[0].name,
                                      text_file_name(driver->real_path)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const char *text = pattern_for(arena, "driver", candidates[i]);
        struct rule rule = rule_from(arena, text);
        bool unique = true;
        FOR_EACH (other, *drivers)
            unique &= (rule_match(&rule, &(struct candidate){.driver = other}, MATCH_YES) !=
                       NULL) == (other == driver);
        if (unique)
            return text;
    }
    return pattern_for(arena, "driver", *driver->real_path ? driver->real_path : candidates[1]);
}

/* Returns terms that match the device, with the most stable first. The LUID is left out, since it
 * changes at each boot. */
static string_list device_terms(struct arena *arena, const struct candidate *candidate,
                                const char *family)
{
    const struct device *device = candidate->device;
    const char *address = address_text(arena, candidate);
    const char *id = pci_id_text(arena, &candidate->identity);
    const char *uuid = id_text(arena, device->uuid, UUID_SIZE);
    string_list terms = {0};
    if (address)
        *LIST_ADD(arena, terms) = text_format(arena, "pci:%s", address);
    if (family)
        *LIST_ADD(arena, terms) = family;
    if (id)
        *LIST_ADD(arena, terms) = text_format(arena, "id:%s", id);
    if (uuid)
        *LIST_ADD(arena, terms) = text_format(arena, "uuid:%s", uuid);
    *LIST_ADD(arena, terms) = pattern_for(arena, "name", classify_product(arena, device));
    return terms;
}

const char *unique_selector(struct arena *arena, const driver_list *drivers, candidate_list all,
                            const struct candidate *candidate)
{
    const struct known_driver *known = known_driver_of(candidate->driver, candidate->platform);
    const char *family = known ? known->word : NULL;
    const char *driver = unique_driver_selector(arena, drivers, candidate->driver);
    /* The library's name is tried first, since an .icd file's name may hold a version, as AMD's
     * does. */
    const char *stem =
        known && known->library ? pattern_for(arena, "driver", known->library) : driver;
    const char *const driver_terms[] = {NULL, family ? family : stem, driver};
    string_list terms = device_terms(arena, candidate, family);
    FOR_EACH (term, terms)
        for (size_t i = 0; i < COUNT_OF(driver_terms); i++) {
            const char *text = i ? text_format(arena, "%s+%s", *term, driver_terms[i]) : *term;
            if (matches_only(arena, drivers, all, candidate, text))
                return text;
        }
    const char *index = text_format(arena, "index:%td.%td",
                                    candidate->platform - candidate->driver->facts.platforms.items,
                                    candidate->device - candidate->platform->devices.items);
    const char *text = text_format(arena, "%s+%s", driver_terms[1], index);
    return matches_only(arena, drivers, all, candidate, text)
               ? text
               : text_format(arena, "%s+%s", driver, index);
}

const char *unique_label(struct arena *arena, const driver_list *drivers, candidate_list all,
                         const struct candidate *candidate)
{
    const char *name = candidate_name(arena, candidate), *address = address_text(arena, candidate);
    if (address)
        return text_format(arena, "%s (pci:%s)", name, address);
    FOR_EACH (other, all)
        if (candidate->device && other->device && other->device != candidate->device &&
            strcmp(other->device->name, candidate->device->name) == 0)
            return text_format(arena, "%s (%s)", name,
                               unique_selector(arena, drivers, all, candidate));
    return name;
}
