/* Plain data about the machine and the process, which os/ fills in and policy/ reads. */
#pragma once

#include "base/text.h"

enum privilege {
    UNPRIVILEGED,
    ELEVATED, /* Windows: the user may set rules, but nothing that loads code */
    SETUID,   /* setuid, setgid or file capabilities: the user may set nothing */
};

/* The GPU that Windows' graphics settings choose for a program. */
enum gpu_preference { GPU_NO_PREFERENCE, GPU_POWER_SAVING, GPU_HIGH_PERFORMANCE, GPU_SPECIFIC };

struct pci_address {
    bool known;
    uint32_t domain, bus, device, function;
    bool lacks_domain; /* the source gave no domain, and `domain` is 0 */
};

/* Parses DOMAIN:BUS:DEVICE.FUNCTION, with or without the domain. On failure, `known` is false. */
struct pci_address pci_address_parse(const char *text);
const char *pci_address_text(struct arena *arena, const struct pci_address *pci);
/* Compares for sorting. Unknown addresses sort last. */
int pci_address_compare(const struct pci_address *a, const struct pci_address *b);
/* Whether pci equals the address. If the address lacks its domain, any domain matches. */
bool pci_is_at(const struct pci_address *pci, const struct pci_address *address);

enum { UUID_SIZE = 16, LUID_SIZE = 8 };

/* Linux: the major and minor number of a device node. A major of 0 means that there is no node. */
struct device_number {
    uint32_t major, minor;
};

/* A physical GPU, as the system or a driver describes it. A field that is unknown is zero. */
struct adapter {
    uint8_t luid[LUID_SIZE];
    uint32_t vendor_id, device_id;
    struct pci_address pci;
    size_t dxgi_number; /* Windows: its index in DXGI's list, plus one */

    /* The remaining fields are for Linux. */
    const char *product, *isa;
    struct device_number render_number, card_number; /* the numbers of its two DRM nodes */
    /* The file in /dev/dri whose number is render_number, or NULL. A container may rename the
     * file. */
    const char *render_path;
    uint32_t render_node;  /* the N in that file's name, renderDN; 0 without access */
    string_list nodes;     /* its files under /dev/dri, such as card1 and by-path/NAME */
    uint32_t drm_position; /* its position in libdrm's list of devices, from 1 */
    bool drives_screen;
};

typedef LIST(struct adapter) adapter_list;

/* Whether a UUID or a LUID has any byte that is not zero. */
static inline bool id_is_known(const uint8_t *id, size_t size)
{
    while (size && !id[size - 1])
        size--;
    return size > 0;
}

/* Whether the adapter is the GPU that OpenGL or Direct3D uses by default. */
static inline bool adapter_is_default_gpu(const struct adapter *adapter)
{
    return adapter->drives_screen || adapter->dxgi_number == 1;
}

static inline bool adapter_has_luid(const struct adapter *adapter)
{
    return id_is_known(adapter->luid, LUID_SIZE);
}
