/* What the system reports and the policy reasons about. */
#pragma once

#include "base/text.h"

enum privilege {
    UNPRIVILEGED,
    ELEVATED, /* Windows: the user may set rules, but nothing that loads code */
    SETUID,   /* or file capabilities: the user may set nothing */
};

/* Windows' own setting for a program. */
enum gpu_preference { GPU_NO_PREFERENCE, GPU_POWER_SAVING, GPU_HIGH_PERFORMANCE, GPU_SPECIFIC };

struct pci_address {
    bool known;
    uint32_t domain, bus, device, function;
    bool lacks_domain; /* which then reads as 0 */
};

/* Takes DOMAIN:BUS:DEVICE.FUNCTION, with or without the domain. */
struct pci_address pci_address_parse(const char *text);
const char *pci_address_text(struct arena *arena, const struct pci_address *pci);
/* Known addresses come first. */
int pci_address_compare(const struct pci_address *a, const struct pci_address *b);
/* Whether pci is at that address, or may be, if the address lacks its domain. */
bool pci_is_at(const struct pci_address *pci, const struct pci_address *address);

enum { UUID_SIZE = 16, LUID_SIZE = 8 };

/* Linux: a device node's number. Major 0 stands for no node. */
struct device_number {
    uint32_t major, minor;
};

/* A physical GPU, as the system or a driver knows it. Zeros stand for what is unknown. */
struct adapter {
    uint8_t luid[LUID_SIZE];
    uint32_t vendor_id, device_id;
    struct pci_address pci;
    size_t dxgi_number; /* Windows: its index in DXGI's order, plus one */

    /* Linux */
    const char *product, *isa;
    struct device_number render_number, card_number; /* of the DRM nodes that the kernel made */
    /* The file in /dev/dri that has render_number, or NULL. A container may have renamed it. */
    const char *render_path;
    uint32_t render_node;  /* the N of that file's name, renderDN, if this process may use it */
    string_list nodes;     /* all of its files under /dev/dri, such as card1 and by-path/NAME */
    uint32_t drm_position; /* in libdrm's list of devices, from 1 */
    bool drives_screen;
};

typedef LIST(struct adapter) adapter_list;

static inline bool id_is_known(const uint8_t *id, size_t size)
{
    while (size && !id[size - 1])
        size--;
    return size > 0;
}

/* Whether it is the GPU that OpenGL or Direct3D takes by default. */
static inline bool adapter_is_default_gpu(const struct adapter *adapter)
{
    return adapter->drives_screen || adapter->dxgi_number == 1;
}

static inline bool adapter_has_luid(const struct adapter *adapter)
{
    return id_is_known(adapter->luid, LUID_SIZE);
}
