#include "policy/match.h"

#include "base/pattern.h"
#include "policy/identity.h"

#include <string.h>

bool driver_is_named(const struct driver *driver, const char *pattern)
{
    if (strpbrk(pattern, "/\\"))
        return pattern_matches_part(pattern, driver->real_path);
    FOR_EACH (registration, driver->registrations)
        if (pattern_matches_part(pattern, registration->name) ||
            pattern_matches_part(pattern, text_file_name(registration->library)))
            return true;
    return false;
}

/* OpenCL tools print a LUID's bytes in memory order; Windows prints it as one number. */
static struct fact reversed_luid_fact(const uint8_t *luid)
{
    uint8_t reversed[LUID_SIZE];
    for (size_t i = 0; i < LUID_SIZE; i++)
        reversed[i] = luid[LUID_SIZE - 1 - i];
    return luid_fact(reversed);
}

static bool is_luid(const uint8_t *wanted, const uint8_t *luid)
{
    uint64_t value = luid_fact(luid).value;
    return value && (value == luid_fact(wanted).value || value == reversed_luid_fact(wanted).value);
}

static bool device_matches(const struct term *term, const struct candidate *candidate)
{
    const struct adapter *identity = &candidate->identity;
    const struct device *device = candidate->device;
    switch (term->type) {
    case TERM_ALL:
        return true;
    case TERM_KIND:
        return term->kinds & 1U << candidate->kind;
    case TERM_NAME:
        return pattern_matches_part(term->pattern, device->name) ||
               pattern_matches_part(term->pattern, device->board_name) ||
               pattern_matches_part(term->pattern, candidate->product);
    case TERM_PCI:
        /* A card's address also means each of its partitions. */
        return pci_is_at(&identity->pci, &term->pci) ||
               (candidate->gpu && pci_is_at(&candidate->gpu->adapter.pci, &term->pci));
    case TERM_ID:
        return term->numbers[0] == identity->vendor_id &&
               (term->numbers[1] == ANY_DEVICE_ID ||
                (identity->device_id && term->numbers[1] == identity->device_id));
    case TERM_UUID:
        return id_is_known(device->uuid, UUID_SIZE) &&
               memcmp(term->id, device->uuid, term->digits / 2) == 0 &&
               (term->digits % 2 == 0 ||
                term->id[term->digits / 2] == (device->uuid[term->digits / 2] & 0xF0));
    case TERM_LUID:
        return is_luid(term->id, identity->luid);
    case TERM_INDEX:
        return term->numbers[0] ==
                   (size_t)(candidate->platform - candidate->driver->facts.platforms.items) &&
               term->numbers[1] == (size_t)(device - candidate->platform->devices.items);
    case TERM_ADAPTER:
        return term->numbers[0] + 1 == identity->dxgi_number;
    case TERM_SYSTEM:
        return identity->dxgi_number > 0 || candidate->offloaded;
    case TERM_DUPLICATE:
        return candidate->duplicate;
    case TERM_FP64:
        return device->double_precision;
    case TERM_MEMORY:
        /* The driver keeps some of what a card is sold with, and on large cards so does ECC. */
        return device->memory_bytes >= term->bytes / 100 * (term->bytes >> 30 < 16 ? 92 : 91);
    case TERM_EXTENSION:
        return has_extension(device->extensions, term->pattern);
    case TERM_PICKED_DEVICE:
    case TERM_PICKED_HARDWARE:
        return term->picked && term->picked->device == device;
    default:
        return false;
    }
}

static enum match as_match(bool holds)
{
    return holds ? MATCH_YES : MATCH_NO;
}

/* For a device that is not identified: how many of its possible GPUs the term means. */
static size_t possible_gpus_meant(const struct term *term, const struct candidate *candidate)
{
    const struct gpu_set *gpus = candidate->possible_gpus;
    struct pci_address card;
    switch (term->type) {
    case TERM_PCI:
        card = term->pci;
        if (card.function == candidate->partition)
            card.function = 0;
        return gpu_set_count(gpus, address_fact(&card));
    case TERM_ID:
        return term->numbers[1] ? gpu_set_count(gpus, id_fact(term->numbers[0], term->numbers[1]))
                                : 0;
    case TERM_LUID:
        return id_is_known(term->id, LUID_SIZE)
                   ? gpu_set_count(gpus, luid_fact(term->id)) +
                         gpu_set_count(gpus, reversed_luid_fact(term->id))
                   : 0;
    case TERM_ADAPTER:
        return gpu_set_count(
            gpus, (struct fact){FACT_DXGI_NUMBER, .value = (uint64_t)term->numbers[0] + 1});
    case TERM_SYSTEM:
        return gpus->members.count - gpu_set_count(gpus, (struct fact){.type = FACT_DXGI_NUMBER});
    default:
        return 0;
    }
}

static enum match device_match(const struct term *term, const struct candidate *candidate)
{
    if (term->type == TERM_PICKED_HARDWARE && term->picked && same_gpu(term->picked, candidate))
        return same_gpu(term->picked, candidate);
    bool asks_for_domain = term->type == TERM_PCI && !term->pci.lacks_domain;
    if (device_matches(term, candidate) && !(asks_for_domain && domain_is_in_doubt(candidate)))
        return MATCH_YES;
    size_t meant = candidate->possible_gpus ? possible_gpus_meant(term, candidate) : 0;
    if (!meant)
        return MATCH_NO;
    bool all = meant == candidate->possible_gpus->members.count && !candidate->may_be_another;
    return all ? MATCH_YES : MATCH_MAYBE;
}

/* A driver may give a part of a GPU another PCI function than the system knows. */
static enum match expected_address_match(struct pci_address pci, const struct pci_address *wanted)
{
    if (pci_is_at(&pci, wanted))
        return MATCH_YES;
    pci.function = wanted->function;
    return !pci.known || pci_is_at(&pci, wanted) ? MATCH_MAYBE : MATCH_NO;
}

static enum match expected_device_match(const struct term *term, const struct candidate *expected)
{
    const struct adapter *gpu = &expected->identity;
    bool is_of_kind = !term->kinds || term->kinds & 1U << expected->kind;
    if (term->type == TERM_ALL || term->type == TERM_EMPTY)
        return as_match(term->type == TERM_ALL);
    if (term->type == TERM_KIND || term->type == TERM_VENDOR)
        return as_match(is_of_kind &&
                        (term->type == TERM_KIND || term->vendor == expected->vendor));
    if (term->type == TERM_PCI)
        return expected_address_match(gpu->pci, &term->pci);
    if (term->type == TERM_ID && gpu->device_id)
        return as_match(device_matches(term, expected));
    return MATCH_MAYBE;
}

/* Before any "not:". */
static enum match term_match(const struct term *term, const struct candidate *candidate)
{
    const struct known_driver *known =
        term->type == TERM_FAMILY ? known_driver_of(candidate->driver, candidate->platform) : NULL;
    if (term->type == TERM_DRIVER)
        return as_match(driver_is_named(candidate->driver, term->pattern));
    if (known)
        return as_match(known->word && strcmp(known->word, term->pattern) == 0);
    if (!candidate->platform)
        return candidate->is_expected ? expected_device_match(term, candidate) : MATCH_MAYBE;
    switch (term->type) {
    case TERM_VENDOR:
        return as_match(
            term->vendor == candidate->vendor &&
            (!term->kinds || (candidate->device && term->kinds & 1U << candidate->kind)));
    case TERM_PLATFORM:
        return as_match(pattern_matches_part(term->pattern, candidate->platform->name));
    case TERM_EMPTY:
        return as_match(!candidate->device);
    default:
        if (!candidate->device)
            return MATCH_NO;
        return term_picks(term) ? MATCH_YES : device_match(term, candidate);
    }
}

enum match selector_match(const struct selector *selector, const struct candidate *candidate)
{
    if (selector_has(selector, TERM_MALFORMED))
        return MATCH_NO;
    enum match weakest = MATCH_YES;
    FOR_EACH (term, selector->terms) {
        enum match match = term_match(term, candidate);
        if (term->negated && !term_picks(term))
            match = MATCH_YES - match;
        if (match == MATCH_NO)
            return MATCH_NO;
        if (match < weakest)
            weakest = match;
    }
    return weakest;
}

const struct selector *rule_match(const struct rule *rule, const struct candidate *candidate,
                                  enum match least)
{
    FOR_EACH (selector, rule->selectors)
        if (selector_match(selector, candidate) >= least)
            return selector;
    return NULL;
}
