#include "probe/wire.h"

#include <string.h>

/* The sender and the receiver are on one machine, so numbers are in native byte order. */

/* The transfer_ functions both encode and decode, so the format is described once. If `in` is set,
 * they fill their argument from it. Otherwise they append their argument to `out`. */
struct wire {
    struct arena *arena;
    struct buffer out;
    const char *in, *end;
    bool broken;
};

static void transfer_bytes(struct wire *wire, void *bytes, size_t size)
{
    if (!wire->in) {
        buffer_add(wire->arena, &wire->out, bytes, size);
    } else if (size > (size_t)(wire->end - wire->in)) {
        wire->broken = true;
    } else {
        memcpy(bytes, wire->in, size);
        wire->in += size;
    }
}

static uint32_t transfer_number(struct wire *wire, uint32_t number, uint32_t most)
{
    transfer_bytes(wire, &number, sizeof number);
    wire->broken |= number > most;
    return wire->broken ? 0 : number;
}

static void transfer_flag(struct wire *wire, bool *flag)
{
    *flag = transfer_number(wire, *flag, true);
}

static void transfer_text(struct wire *wire, const char **text)
{
    if (!wire->in) {
        buffer_add(wire->arena, &wire->out, *text, strlen(*text) + 1);
    } else if (!memchr(wire->in, '\0', (size_t)(wire->end - wire->in))) {
        wire->broken = true;
    } else {
        *text = text_copy(wire->arena, wire->in);
        wire->in += strlen(*text) + 1;
    }
}

/* Items are added as they are read, so a wrong count cannot cause a large allocation. */
#define TRANSFER_LIST(wire, list, most, transfer_item)                                             \
    for (uint32_t i = 0, count = transfer_number(wire, (uint32_t)(list).count, most);              \
         i < count && !(wire)->broken; i++)                                                        \
    transfer_item(wire, (wire)->in ? LIST_ADD((wire)->arena, list) : &(list).items[i])

static void transfer_32_bits(struct wire *wire, uint32_t *number)
{
    transfer_bytes(wire, number, sizeof *number);
}

static void transfer_64_bits(struct wire *wire, uint64_t *number)
{
    transfer_bytes(wire, number, sizeof *number);
}

static void transfer_uuid(struct wire *wire, uuid_bytes *uuid)
{
    transfer_bytes(wire, *uuid, sizeof *uuid);
}

static void transfer_luid(struct wire *wire, luid_bytes *luid)
{
    transfer_bytes(wire, *luid, sizeof *luid);
}

static void transfer_address(struct wire *wire, struct pci_address *pci)
{
    transfer_flag(wire, &pci->known);
    transfer_flag(wire, &pci->lacks_domain);
    transfer_32_bits(wire, &pci->domain);
    transfer_32_bits(wire, &pci->bus);
    transfer_32_bits(wire, &pci->device);
    transfer_32_bits(wire, &pci->function);
}

static void transfer_device(struct wire *wire, struct device *device)
{
    /* A fact of any other type does not compile until it has a function here. */
    // clang-format off
#define TRANSFER_FACT(type, name)                                                                  \
    _Generic(&device->name,                                                                        \
        const char **:        transfer_text,                                                       \
        bool *:               transfer_flag,                                                       \
        uint32_t *:           transfer_32_bits,                                                    \
        uint64_t *:           transfer_64_bits,                                                    \
        uuid_bytes *:         transfer_uuid,                                                       \
        luid_bytes *:         transfer_luid,                                                       \
        struct pci_address *: transfer_address)(wire, &device->name);
    // clang-format on
    DEVICE_FACTS(TRANSFER_FACT)
}

static void transfer_platform(struct wire *wire, struct platform *platform)
{
    transfer_text(wire, &platform->name);
    transfer_text(wire, &platform->vendor);
    transfer_text(wire, &platform->version);
    transfer_text(wire, &platform->suffix);
    TRANSFER_LIST(wire, platform->devices, MAX_DEVICES, transfer_device);
}

static void transfer_facts(struct wire *wire, struct facts *facts)
{
    facts->status = transfer_number(wire, facts->status, DRIVER_STATUS_COUNT - 1);
    transfer_text(wire, &facts->reason);
    transfer_text(wire, &facts->soname);
    facts->load_ms = transfer_number(wire, facts->load_ms, UINT32_MAX);
    TRANSFER_LIST(wire, facts->platforms, MAX_PLATFORMS, transfer_platform);
}

struct buffer wire_encode(struct arena *arena, const struct facts *facts)
{
    struct wire wire = {.arena = arena};
    struct facts copy = *facts;
    transfer_facts(&wire, &copy);
    return wire.out;
}

bool wire_decode(struct arena *arena, const char *bytes, size_t size, struct facts *facts)
{
    if (!bytes || !size)
        return false;
    struct wire wire = {.arena = arena, .in = bytes, .end = bytes + size};
    struct facts read = {0};
    transfer_facts(&wire, &read);
    if (wire.broken || wire.in != wire.end ||
        (read.status == DRIVER_WORKS) != (read.platforms.count > 0))
        return false;
    *facts = read;
    return true;
}
