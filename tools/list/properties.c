#include "list/properties.h"

#include "common/tool_startup.h"

#include <string.h>

struct collector {
    const struct driver *driver;
    property_table *all;
};

/* Stores one property. `device` counts from 1, and 0 stands for the platform itself. */
static void collect(struct arena *arena, size_t platform, size_t device, struct detail detail,
                    void *context)
{
    const struct collector *collector = context;
    const struct facts *facts = &collector->driver->facts;
    if (platform >= facts->platforms.count ||
        device > facts->platforms.items[platform].devices.count)
        return;
    const struct platform *owner = &facts->platforms.items[platform];
    *LIST_ADD(arena, *collector->all) = (struct owned_property){
        device ? (const void *)&owner->devices.items[device - 1] : owner, detail};
}

/* Parses a record of the form "PLATFORM DEVICE NAME=VALUE", as clshim-probe --describe writes
 * it. */
static void collect_record(struct arena *arena, const char *record, struct collector *collector)
{
    uint32_t platform, device;
    if (!text_read_number(&record, 10, MAX_PLATFORMS, &platform) || *record++ != ' ' ||
        !text_read_number(&record, 10, MAX_DEVICES, &device) || *record++ != ' ' ||
        !strchr(record, '='))
        return;
    char *name = text_copy(arena, record), *value = strchr(name, '=');
    *value++ = '\0';
    collect(arena, platform, device, (struct detail){name, value}, collector);
}

static void collect_from_probe(struct arena *arena, const struct startup *startup,
                               struct collector *collector)
{
    const struct driver *driver = collector->driver;
    const char *library = driver_probe_name(arena, driver);
    struct probe probe = probe_run(arena, &startup->prober, TASK_DESCRIBE,
                                   (string_list){&library, .count = 1}, NULL, NULL);
    const struct buffer *body = &probe.reply.body;
    for (size_t at = 0; at < body->size; at += strlen(body->bytes + at) + 1)
        collect_record(arena, body->bytes + at, collector);
    if (probe.failure)
        log_line(arena, &startup->settings.log, LOG_WARN,
                 "driver %s %s, so some are missing here; programs still get it",
                 driver_label(arena, driver), probe.failure);
}

property_table query_visible_properties(struct arena *arena, const struct listing *listing)
{
    property_table all = {0};
    driver_order drivers = drivers_in_order(arena, listing);
    FOR_EACH (driver, drivers) {
        struct collector collector = {*driver, &all};
        const struct open_driver *open = slot_of(&listing->startup, *driver)->open;
        if (!driver_summary(arena, listing, *driver).shown)
            continue;
        if (open)
            describe_driver(arena, open, collect, &collector);
        else
            collect_from_probe(arena, &listing->startup, &collector);
    }
    return all;
}

detail_list platform_details(struct arena *arena, property_table all,
                             const struct platform *platform)
{
    detail_list details = {0};
    FOR_EACH (entry, all)
        if (entry->owner == platform)
            *LIST_ADD(arena, details) = entry->detail;
    return details;
}

static void add_identity(struct arena *arena, detail_list *details,
                         const struct candidate *candidate)
{
    const struct device *device = candidate->device;
    const struct adapter *gpu = &candidate->identity;
    const struct detail identity[] = {
        {"device id", gpu->device_id ? text_format(arena, "0x%04x", gpu->device_id) : NULL},
        {"PCI address", address_text(arena, candidate)},
        {"UUID", id_text(arena, device->uuid, UUID_SIZE)},
        {"LUID", id_text(arena, gpu->luid, LUID_SIZE)},
    };
    for (size_t i = 0; i < COUNT_OF(identity); i++)
        *LIST_ADD(arena, *details) =
            (struct detail){identity[i].name, identity[i].value ? identity[i].value : "unknown"};
    if (*device->board_name)
        *LIST_ADD(arena, *details) = (struct detail){"board name", device->board_name};
    if (gpu->dxgi_number)
        *LIST_ADD(arena, *details) =
            (struct detail){"DXGI adapter", text_format(arena, "%zu", gpu->dxgi_number - 1)};
}

detail_list device_details(struct arena *arena, property_table all,
                           const struct candidate *candidate)
{
    detail_list details = {0};
    FOR_EACH (entry, all) {
        if (entry->owner != candidate->device)
            continue;
        *LIST_ADD(arena, details) = entry->detail;
        if (strcmp(entry->detail.name, "vendor id") == 0)
            add_identity(arena, &details, candidate);
    }
    return details;
}
