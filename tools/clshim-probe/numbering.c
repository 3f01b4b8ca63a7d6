#include "clshim-probe/numbering.h"

#include "driver/devices.h"
#include "os/library.h"

static bool open_loader(struct arena *arena, const char *path, union cl_table *calls)
{
    static const enum slot needed[] = {SLOT_clGetPlatformIDs, SLOT_clGetPlatformInfo,
                                       SLOT_clGetDeviceIDs, SLOT_clGetDeviceInfo};
    struct os_library *loader =
        os_library_open(arena, path, OPEN_LAZILY, &(struct open_failure){0});
    for (size_t i = 0; loader && i < COUNT_OF(needed); i++) {
        calls->slots[needed[i]] = os_library_function(loader, slot_names[needed[i]]);
        if (!calls->slots[needed[i]])
            return false;
    }
    return loader != NULL;
}

/* The PCI address is printed so that the user can see two cards of one model change places. */
static void add_device(struct arena *arena, struct buffer *text, cl_uint platform, size_t number,
                       const struct device *device)
{
    const struct pci_address *pci = &device->pci;
    buffer_format(arena, text, "%u.%zu  %s", platform, number, text_printable(arena, device->name));
    const char *domain = pci->domain ? text_format(arena, "%04x:", pci->domain) : "";
    if (pci->known)
        buffer_format(arena, text, " at %s%02x:%02x.%x", domain, pci->bus, pci->device,
                      pci->function);
    buffer_format(arena, text, "\n");
}

static void add_platform(struct arena *arena, struct buffer *text, cl_uint number,
                         const struct open_platform *platform)
{
    struct query query = {arena, platform->calls, .platform = platform->handle};
    buffer_format(arena, text, "%u    %s\n", number,
                  text_printable(arena, query_name(&query, CL_PLATFORM_NAME)));
    struct device_handles handles;
    driver_get_handles(platform, &handles);
    device_list devices = driver_query_devices(arena, platform, &handles);
    for (size_t i = 0; i < devices.count; i++)
        add_device(arena, text, number, i, &devices.items[i]);
}

const char *numbering_under(struct arena *arena, const char *loader_path)
{
    union cl_table calls = {0};
    if (!open_loader(arena, loader_path, &calls))
        return "the loader cannot be opened\n";
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (calls.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || !count)
        return "no platform\n";
    struct buffer text = {0};
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        add_platform(arena, &text, i,
                     &(struct open_platform){.handle = platforms[i], .calls = &calls});
    return text.bytes;
}
