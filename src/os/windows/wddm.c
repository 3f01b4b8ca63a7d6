/* Asks the graphics kernel for a display adapter's type, and for the driver that its key names. The
 * kernel also translates that path inside a container or a virtual machine. */
#include "os/windows/win32.h"

#include <wchar.h>

/* These types are from d3dkmthk.h and d3dukmdt.h, which mingw lacks. */
struct adapter_info {
    UINT handle;
    LUID luid;
    ULONG source_count;
    BOOL precise_regions;
};

struct adapter_listing {
    ULONG count;
    struct adapter_info *items;
};

struct adapter_query {
    UINT handle, type;
    void *data;
    UINT size;
};

struct registry_query {
    UINT key, flags;
    wchar_t name[MAX_PATH];
    ULONG value_type, physical_adapter, output_size;
    UINT status;
    _Alignas(8) wchar_t output[8192];
};

_Static_assert(sizeof(struct adapter_info) == 20, "D3DKMT_ADAPTERINFO");
_Static_assert(offsetof(struct registry_query, output) == 544, "D3DDDI_QUERYREGISTRY_INFO");

enum { QUERY_REGISTRY = 48, ADAPTER_KEY = 1, TRANSLATE_PATH = 1 };
enum { REGISTRY_SUCCESS, REGISTRY_FAILURE = 2 };

typedef LONG(WINAPI *kernel_call)(void *);

struct open_adapters {
    struct adapter_listing listing;
    kernel_call close;
};

static void close_adapters(void *context)
{
    const struct open_adapters *open = context;
    FOR_EACH (adapter, open->listing)
        open->close(&(UINT){adapter->handle});
}

/* Returns the value, or its first string if it has several. Returns NULL unless it has exactly this
 * type. */
static const char *read_driver_name(struct arena *arena, kernel_call ask, UINT handle, ULONG type)
{
    /* The extra character is a terminating NUL, which the value may lack. */
    struct registry_query *query = arena_alloc(arena, sizeof *query + sizeof(wchar_t), 1);
    *query = (struct registry_query){ADAPTER_KEY, TRANSLATE_PATH, .value_type = type,
                                     .status = REGISTRY_FAILURE};
    wcsncpy(query->name, driver_value_name(), MAX_PATH - 1);
    bool found = ask(&(struct adapter_query){handle, QUERY_REGISTRY, query, sizeof *query}) == 0 &&
                 query->status == REGISTRY_SUCCESS;
    return found ? from_wide(arena, query->output) : NULL;
}

void find_adapter_drivers(struct arena *arena, system_driver_list *drivers)
{
    kernel_call enumerate = (kernel_call)system_function(L"gdi32.dll", "D3DKMTEnumAdapters2");
    kernel_call ask = (kernel_call)system_function(L"gdi32.dll", "D3DKMTQueryAdapterInfo");
    struct open_adapters open = {
        .close = (kernel_call)system_function(L"gdi32.dll", "D3DKMTCloseAdapter")};
    /* The first call gives the largest number of adapters that this system can have. */
    if (!enumerate || !ask || !open.close || enumerate(&open.listing) != 0)
        return;
    open.listing.items = arena_alloc(arena, open.listing.count, sizeof *open.listing.items);
    if (enumerate(&open.listing) != 0)
        return;
    struct deferred closing;
    arena_defer(arena, &closing, close_adapters, &open);
    FOR_EACH (adapter, open.listing) {
        unsigned long high = (unsigned long)adapter->luid.HighPart, low = adapter->luid.LowPart;
        const char *library = read_driver_name(arena, ask, adapter->handle, REG_SZ);
        if (!library)
            library = read_driver_name(arena, ask, adapter->handle, REG_MULTI_SZ);
        if (!library || !*library)
            continue;
        struct system_driver *driver = LIST_ADD(arena, *drivers);
        driver->library = library;
        driver->source = text_format(arena, "adapter luid:%08lx%08lx", high, low);
        memcpy(driver->adapter.luid, &adapter->luid, LUID_SIZE);
    }
    arena_run_deferred(arena, &closing);
}

bool is_indirect_display(const uint8_t luid[LUID_SIZE])
{
    enum { QUERY_TYPE = 15, INDIRECT_DISPLAY_DEVICE = 1 << 6 };
    kernel_call open = (kernel_call)system_function(L"gdi32.dll", "D3DKMTOpenAdapterFromLuid");
    kernel_call ask = (kernel_call)system_function(L"gdi32.dll", "D3DKMTQueryAdapterInfo");
    kernel_call close = (kernel_call)system_function(L"gdi32.dll", "D3DKMTCloseAdapter");
    struct {
        LUID luid;
        UINT handle;
    } adapter = {.handle = 0};
    memcpy(&adapter.luid, luid, LUID_SIZE);
    if (!open || !ask || !close || open(&adapter) != 0)
        return false;
    UINT type = 0;
    LONG status = ask(&(struct adapter_query){adapter.handle, QUERY_TYPE, &type, sizeof type});
    close(&adapter.handle);
    return status == 0 && (type & INDIRECT_DISPLAY_DEVICE);
}
