/* Parsing, printing and comparing PCI addresses. */
#include "base/machine.h"

#include "base/pattern.h"

#include <string.h>

static bool read_field(const char **cursor, uint32_t most, uint32_t *number, char end)
{
    if (nocase_starts_with(*cursor, "0x"))
        *cursor += 2;
    return text_read_number(cursor, 16, most, number) && *(*cursor)++ == end;
}

struct pci_address pci_address_parse(const char *text)
{
    struct pci_address pci = {.lacks_domain = strchr(text, ':') == strrchr(text, ':')};
    pci.known = (pci.lacks_domain || read_field(&text, UINT32_MAX, &pci.domain, ':')) &&
                read_field(&text, 0xFF, &pci.bus, ':') &&
                read_field(&text, 0x1F, &pci.device, '.') &&
                read_field(&text, 7, &pci.function, '\0');
    return pci;
}

const char *pci_address_text(struct arena *arena, const struct pci_address *pci)
{
    return text_format(arena, "%04x:%02x:%02x.%x", pci->domain, pci->bus, pci->device,
                       pci->function);
}

int pci_address_compare(const struct pci_address *a, const struct pci_address *b)
{
    const uint32_t left[] = {!a->known, a->domain, a->bus, a->device, a->function};
    const uint32_t right[] = {!b->known, b->domain, b->bus, b->device, b->function};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        if (left[i] != right[i])
            return COMPARE(left[i], right[i]);
    return 0;
}

bool pci_is_at(const struct pci_address *pci, const struct pci_address *address)
{
    return pci->known && (address->lacks_domain || address->domain == pci->domain) &&
           address->bus == pci->bus && address->device == pci->device &&
           address->function == pci->function;
}
