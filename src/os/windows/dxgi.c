/* Lists the display adapters, in the order in which Direct3D gives them to this program. */
#define COBJMACROS
#include "os/windows/win32.h"

#include <dxgi.h>
#include <stdlib.h>

static adapter_list list_adapters(struct arena *arena)
{
    static const GUID factory1 = {
        0x770AAE78, 0xF26F, 0x4DBA, {0xA8, 0x29, 0x25, 0x3C, 0x83, 0xD1, 0xB3, 0x87}};
    FIND_IN_SYSTEM(L"dxgi.dll", CreateDXGIFactory1, create);
    enum { MOST_ADAPTERS = 64 };
    adapter_list adapters = {.items = arena_alloc(arena, MOST_ADAPTERS, sizeof *adapters.items)};
    IDXGIFactory1 *factory = NULL;
    if (!create || FAILED(create(&factory1, (void **)&factory)) || !factory)
        return adapters;
    IDXGIAdapter1 *found;
    for (UINT i = 0; i < MOST_ADAPTERS && IDXGIFactory1_EnumAdapters1(factory, i, &found) == S_OK;
         i++) {
        /* An adapter whose description fails still keeps its position in the order. */
        DXGI_ADAPTER_DESC1 description = {.VendorId = 0};
        IDXGIAdapter1_GetDesc1(found, &description);
        IDXGIAdapter1_Release(found);
        adapters.items[i] = (struct adapter){.vendor_id = description.VendorId,
                                             .device_id = description.DeviceId,
                                             .dxgi_number = ++adapters.count};
        memcpy(adapters.items[i].luid, &description.AdapterLuid, LUID_SIZE);
    }
    IDXGIFactory1_Release(factory);
    return adapters;
}

/* Counts the other adapters that have the same PCI ids, and puts one of them in *found. */
static size_t find_same_model(adapter_list adapters, const struct adapter *adapter,
                              struct adapter **found)
{
    size_t count = 0;
    FOR_EACH (other, adapters) {
        if (other != adapter && other->vendor_id == adapter->vendor_id &&
            other->device_id == adapter->device_id) {
            *found = other;
            count++;
        }
    }
    return count;
}

static int by_dxgi_number(const void *left, const void *right)
{
    const struct adapter *a = left, *b = right;
    return COMPARE(a->dxgi_number, b->dxgi_number);
}

/* For Remote Desktop's screen, or another virtual one, DXGI lists the GPU that draws it once more,
 * under another LUID. The GPU keeps its own LUID, which is the one that its driver reports, and
 * takes the earlier of the two places in the order. */
adapter_list os_adapters(struct arena *arena, bool with_products)
{
    (void)with_products; /* on Windows, every driver reports the product name */
    adapter_list all = list_adapters(arena), gpus = {0}, copies = {0};
    struct adapter *original = NULL;
    FOR_EACH (adapter, all) {
        bool is_copy =
            find_same_model(all, adapter, &original) && is_indirect_display(adapter->luid);
        adapter_list *list = is_copy ? &copies : &gpus;
        *LIST_ADD(arena, *list) = *adapter;
    }
    FOR_EACH (copy, copies)
        if (find_same_model(gpus, copy, &original) == 1 &&
            copy->dxgi_number < original->dxgi_number)
            original->dxgi_number = copy->dxgi_number;
    LIST_SORT(gpus, by_dxgi_number);
    return gpus;
}
