/* As much of DXCore as it takes to list adapters and their memory. Methods are placed by index and
 * interfaces are named in text, so as to share no mistake with the product's declarations. */
#include "fake.h"

#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

typedef void (*method)(void);

static const method *adapters[MOST_RECORDS];

static bool is_guid(const GUID *guid, const char *expected)
{
    char text[40];
    const BYTE *last = guid->Data4;
    snprintf(text, sizeof text, "%08lx-%04x-%04x-%02x%02x-%02x%02x%02x%02x%02x%02x", guid->Data1,
             guid->Data2, guid->Data3, last[0], last[1], last[2], last[3], last[4], last[5],
             last[6], last[7]);
    return strcmp(text, expected) == 0;
}

static HRESULT give_object(const GUID *kind, const char *expected, const method **object,
                           void **result)
{
    if (!is_guid(kind, expected))
        return E_NOINTERFACE;
    *result = (void *)object;
    fake_open_count++;
    return S_OK;
}

static ULONG WINAPI release(void *object)
{
    (void)object;
    return (ULONG)--fake_open_count;
}

static HRESULT give_value(const void *value, size_t size, void *result, size_t room)
{
    if (room < size)
        return E_INVALIDARG;
    memcpy(result, value, size);
    return S_OK;
}

/* The record's size is that of the memory which the adapter mainly uses. The other is 128 MiB. */
static HRESULT WINAPI get_property(const method **adapter, uint32_t property, size_t room,
                                   void *result)
{
    const struct record *record = fake_record(L"dxcore", (size_t)(adapter - adapters));
    bool integrated = wcscmp(record->fields[3], L"integrated") == 0;
    uint32_t ids[4] = {wcstoul(record->fields[2], NULL, 16)};
    uint64_t sizes[2] = {128 << 20, _wcstoui64(record->fields[4], NULL, 10) << 30};
    char name[128] = "";
    WideCharToMultiByte(CP_UTF8, 0, record->fields[1], -1, name, sizeof name - 1, NULL, NULL);
    switch (property) {
    case 2:
        return give_value(name, strlen(name) + 1, result, room);
    case 3:
        return give_value(ids, sizeof ids, result, room);
    case 7:
        return give_value(&sizes[!integrated], 8, result, room);
    case 9:
        return give_value(&sizes[integrated], 8, result, room);
    case 12:
        return give_value(&integrated, 1, result, room);
    default:
        return DXGI_ERROR_UNSUPPORTED;
    }
}

static HRESULT WINAPI get_adapter(void *list, uint32_t index, const GUID *kind, void **result)
{
    static const method methods[] = {[2] = (method)release, [6] = (method)get_property};
    (void)list;
    if (!fake_record(L"dxcore", index))
        return E_INVALIDARG;
    adapters[index] = methods;
    return give_object(kind, "f0db4c7f-fe5a-42a2-bd62-f2a6cf6fc83e", &adapters[index], result);
}

static uint32_t WINAPI get_count(void *list)
{
    (void)list;
    return (uint32_t)fake_count(L"dxcore");
}

static HRESULT WINAPI create_list(void *factory, uint32_t count, const GUID *attributes,
                                  const GUID *kind, void **result)
{
    static const method methods[] = {
        [2] = (method)release, [3] = (method)get_adapter, [4] = (method)get_count};
    static const method *list = methods;
    (void)factory;
    if (count != 1 || !is_guid(attributes, "248e2800-a793-4724-abaa-23a6de1be090"))
        return E_INVALIDARG;
    return give_object(kind, "526c7776-40e9-459b-b711-f32ad76dfc28", &list, result);
}

static HRESULT WINAPI create_factory(const GUID *kind, void **result)
{
    static const method methods[] = {[2] = (method)release, [3] = (method)create_list};
    static const method *factory = methods;
    return give_object(kind, "78ee5945-c36e-4b13-a669-005dd11c0f06", &factory, result);
}

const struct fake_function fake_dxcore[] = {FAKE(DXCoreCreateAdapterFactory, create_factory),
                                            {NULL, NULL}};
