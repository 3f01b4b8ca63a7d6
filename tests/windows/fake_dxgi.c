/* As much of DXGI as it takes to list adapters. */
#include "fake.h"

#include <initguid.h>

#include <dxgi.h>
#include <stdint.h>
#include <wchar.h>

static IDXGIAdapter1 adapters[MOST_RECORDS];

static ULONG WINAPI release_adapter(IDXGIAdapter1 *adapter)
{
    (void)adapter;
    return (ULONG)--fake_open_count;
}

static HRESULT WINAPI describe(IDXGIAdapter1 *adapter, DXGI_ADAPTER_DESC1 *description)
{
    const struct record *record = fake_record(L"dxgi", (size_t)(adapter - adapters));
    uint64_t luid = _wcstoui64(record->fields[1], NULL, 16);
    *description = (DXGI_ADAPTER_DESC1){.VendorId = wcstoul(record->fields[2], NULL, 16),
                                        .DeviceId = wcstoul(record->fields[3], NULL, 16)};
    memcpy(&description->AdapterLuid, &luid, sizeof luid);
    return S_OK;
}

static ULONG WINAPI release_factory(IDXGIFactory1 *factory)
{
    (void)factory;
    return (ULONG)--fake_open_count;
}

static HRESULT WINAPI enumerate(IDXGIFactory1 *factory, UINT index, IDXGIAdapter1 **adapter)
{
    static IDXGIAdapter1Vtbl methods = {.Release = release_adapter, .GetDesc1 = describe};
    (void)factory;
    if (!fake_record(L"dxgi", index))
        return DXGI_ERROR_NOT_FOUND;
    adapters[index].lpVtbl = &methods;
    *adapter = &adapters[index];
    fake_open_count++;
    return S_OK;
}

static HRESULT WINAPI create_factory(const GUID *kind, void **result)
{
    static IDXGIFactory1Vtbl methods = {.Release = release_factory, .EnumAdapters1 = enumerate};
    static IDXGIFactory1 factory = {&methods};
    if (!IsEqualGUID(kind, &IID_IDXGIFactory1) || fake_fails(L"CreateDXGIFactory1", L"error"))
        return E_NOINTERFACE;
    *result = &factory;
    fake_open_count++;
    return S_OK;
}

const struct fake_function fake_dxgi[] = {{"CreateDXGIFactory1", (void (*)(void))create_factory},
                                          {NULL, NULL}};
