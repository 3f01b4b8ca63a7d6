/* D3DKMT, the configuration manager and the package functions, as Microsoft documents them.
 * Structures are reached by offset, so as to share no mistake with the product's declarations. */
#include "fake.h"

#include <cfgmgr32.h>
#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

#define FIELD(type, base, offset) (*(type *)((char *)(base) + (offset)))
#define INVALID_PARAMETER ((LONG)0xC000000D)
#define BUFFER_TOO_SMALL ((LONG)0xC0000023)
#define VALUE_NAME (sizeof(void *) == 4 ? L"OpenCLDriverNameWow" : L"OpenCLDriverName")

static bool is(const wchar_t *a, const wchar_t *b)
{
    return wcscmp(a, b) == 0;
}

/* The registry value that a record describes; its size in bytes. */
static DWORD value_of(const struct record *record, DWORD *type, wchar_t *data)
{
    const wchar_t *kind = record->fields[2];
    *type = is(kind, L"sz")      ? REG_SZ
            : is(kind, L"multi") ? REG_MULTI_SZ
            : is(kind, L"dword") ? REG_DWORD
                                 : REG_NONE;
    size_t length = wcslen(record->fields[3]) + 1;
    wmemcpy(data, record->fields[3], length);
    if (*type == REG_MULTI_SZ) {
        wmemcpy(data + length, L"second.dll\0", 12);
        length += 12;
    }
    return *type == REG_DWORD ? 4 : (DWORD)(length * sizeof *data);
}

static LONG WINAPI enumerate_adapters(void *listing)
{
    char *adapters = FIELD(char *, listing, sizeof(void *));
    ULONG count = (ULONG)fake_count(L"adapter");
    if (fake_fails(L"D3DKMTEnumAdapters2", L"error"))
        return INVALID_PARAMETER;
    if (adapters && FIELD(ULONG, listing, 0) < count)
        return BUFFER_TOO_SMALL;
    FIELD(ULONG, listing, 0) = adapters ? count : count + 8;
    for (ULONG i = 0; adapters && i < count; i++, fake_open_count++) {
        uint64_t luid = _wcstoui64(fake_record(L"adapter", i)->fields[1], NULL, 16);
        FIELD(UINT, adapters, 20 * i) = 100 + i;
        memcpy(adapters + 20 * i + 4, &luid, sizeof luid);
    }
    return 0;
}

/* An adapter that is opened by its LUID is one of DXGI's. */
enum { FIRST_DXGI_HANDLE = 200 };

static LONG WINAPI open_adapter(void *request)
{
    for (UINT i = 0; i < fake_count(L"dxgi"); i++) {
        uint64_t luid = _wcstoui64(fake_record(L"dxgi", i)->fields[1], NULL, 16);
        if (memcmp(request, &luid, sizeof luid) == 0) {
            FIELD(UINT, request, 8) = FIRST_DXGI_HANDLE + i;
            fake_open_count++;
            return 0;
        }
    }
    return INVALID_PARAMETER;
}

static LONG query_type(void *query)
{
    enum { RENDERS = 0x01, DISPLAYS = 0x02, IS_INDIRECT = 0x40 };
    const struct record *adapter = fake_record(L"dxgi", FIELD(UINT, query, 0) - FIRST_DXGI_HANDLE);
    if (!adapter || FIELD(UINT, query, 8 + sizeof(void *)) != 4)
        return INVALID_PARAMETER;
    *FIELD(UINT *, query, 8) =
        DISPLAYS | (is(adapter->fields[4], L"indirect") ? IS_INDIRECT : RENDERS);
    return 0;
}

static LONG WINAPI query_adapter(void *query)
{
    if (FIELD(UINT, query, 4) == 15)
        return query_type(query);
    const struct record *adapter = fake_record(L"adapter", FIELD(UINT, query, 0) - 100);
    char *info = FIELD(char *, query, 8);
    UINT size = FIELD(UINT, query, 8 + sizeof(void *));
    if (!adapter || FIELD(UINT, query, 4) != 48 || size < 552 || FIELD(UINT, info, 0) != 1 ||
        FIELD(UINT, info, 4) != 1)
        return INVALID_PARAMETER;
    wchar_t data[2048];
    DWORD type, data_size = value_of(adapter, &type, data);
    if (_wcsicmp(&FIELD(wchar_t, info, 8), VALUE_NAME) != 0 || FIELD(ULONG, info, 528) != type ||
        fake_fails(L"D3DKMTQueryAdapterInfo", L"error"))
        return INVALID_PARAMETER;
    bool overflows = data_size > size - 544 || fake_fails(L"D3DKMTQueryAdapterInfo", L"endless");
    FIELD(ULONG, info, 536) = data_size;
    FIELD(UINT, info, 540) = overflows;
    if (!overflows)
        memcpy(info + 544, data, data_size);
    return 0;
}

static LONG WINAPI close_adapter(void *adapter)
{
    UINT handle = FIELD(UINT, adapter, 0);
    fake_open_count -=
        fake_record(L"adapter", handle - 100) || fake_record(L"dxgi", handle - FIRST_DXGI_HANDLE);
    return 0;
}

static bool asks_for_displays(const wchar_t *filter, ULONG flags)
{
    return _wcsicmp(filter, L"{4d36e968-e325-11ce-bfc1-08002be10318}") == 0 && flags == 0x300;
}

static CONFIGRET WINAPI list(const wchar_t *filter, wchar_t *ids, ULONG room, ULONG flags)
{
    size_t length = 1;
    for (size_t i = 0; i < fake_count(L"display"); i++)
        length += wcslen(fake_record(L"display", i)->fields[1]) + 1;
    if (!asks_for_displays(filter, flags) || fake_fails(L"CM_Get_Device_ID_ListW", L"error"))
        return CR_FAILURE;
    if (room < length || fake_fails(L"CM_Get_Device_ID_ListW", L"endless"))
        return CR_BUFFER_SMALL;
    for (size_t i = 0;
         i < fake_count(L"display") && !fake_fails(L"CM_Get_Device_ID_ListW", L"silent"); i++) {
        const wchar_t *id = fake_record(L"display", i)->fields[1];
        ids = wmemcpy(ids, id, wcslen(id) + 1) + wcslen(id) + 1;
    }
    return CR_SUCCESS;
}

/* A node is its record's distance from the first display, plus one. */
static const struct record *record_of(DEVINST node)
{
    return fake_record(L"display", 0) + node - 1;
}

static CONFIGRET give_node(const wchar_t *function, DEVINST *node, const struct record *record)
{
    if (!record || fake_fails(function, L"error"))
        return CR_NO_SUCH_DEVNODE;
    if (!fake_fails(function, L"silent"))
        *node = (DEVINST)(record - fake_record(L"display", 0)) + 1;
    return CR_SUCCESS;
}

static CONFIGRET WINAPI locate(DEVINST *node, const wchar_t *id, ULONG flags)
{
    const struct record *display;
    for (size_t i = 0; (display = fake_record(L"display", i)) && !is(display->fields[1], id); i++)
        continue;
    return give_node(L"CM_Locate_DevNodeW", node, flags ? NULL : display);
}

static const struct record *child_after(DEVINST node)
{
    const struct record *next = record_of(node) + 1;
    return next->fields[0] && is(next->fields[0], L"child") ? next : NULL;
}

static CONFIGRET WINAPI get_child(DEVINST *child, DEVINST node, ULONG flags)
{
    return give_node(L"CM_Get_Child", child, flags ? NULL : child_after(node));
}

static CONFIGRET WINAPI get_sibling(DEVINST *sibling, DEVINST node, ULONG flags)
{
    if (fake_fails(L"CM_Get_Sibling", L"endless"))
        return give_node(L"CM_Get_Sibling", sibling, record_of(node));
    return give_node(L"CM_Get_Sibling", sibling, flags ? NULL : child_after(node));
}

static CONFIGRET WINAPI get_status(ULONG *status, ULONG *problem, DEVINST node, ULONG flags)
{
    const wchar_t *state = record_of(node)->fields[4];
    if (flags || fake_fails(L"CM_Get_DevNode_Status", L"error"))
        return CR_FAILURE;
    *status = is(state, L"restart")   ? DN_NEED_RESTART
              : is(state, L"problem") ? DN_HAS_PROBLEM
                                      : DN_STARTED;
    *problem = CM_PROB_NEED_RESTART; /* means nothing without DN_HAS_PROBLEM */
    return CR_SUCCESS;
}

static CONFIGRET WINAPI get_property(DEVINST node, ULONG property, ULONG *type, void *data,
                                     ULONG *size, ULONG flags)
{
    const wchar_t *class = record_of(node)->fields[1];
    ULONG needed = (ULONG)((wcslen(class) + 1) * sizeof *class);
    if (flags || property != CM_DRP_CLASSGUID || *size < needed ||
        fake_fails(L"CM_Get_DevNode_Registry_PropertyW", L"error"))
        return CR_FAILURE;
    if (type)
        *type = REG_SZ;
    memcpy(data, class, *size = needed);
    return CR_SUCCESS;
}

/* A real key, which lasts until Wine's server stops. */
static CONFIGRET WINAPI open_key(DEVINST node, REGSAM access, ULONG profile,
                                 REGDISPOSITION disposition, HKEY *key, ULONG flags)
{
    if (access != KEY_QUERY_VALUE || profile || disposition != RegDisposition_OpenExisting ||
        flags != CM_REGISTRY_SOFTWARE || fake_fails(L"CM_Open_DevNode_Key", L"error"))
        return CR_FAILURE;
    if (fake_fails(L"CM_Open_DevNode_Key", L"silent"))
        return CR_SUCCESS;
    wchar_t name[64], data[2048];
    _snwprintf(name, 63, L"Software\\clshim-test-%lu-%lu", GetCurrentProcessId(), node);
    DWORD type, size = value_of(record_of(node), &type, data);
    RegCreateKeyExW(HKEY_CURRENT_USER, name, 0, NULL, REG_OPTION_VOLATILE, KEY_ALL_ACCESS, NULL,
                    key, NULL);
    RegDeleteValueW(*key, VALUE_NAME);
    if (type != REG_NONE)
        RegSetValueExW(*key, VALUE_NAME, 0, type, (const BYTE *)data, size);
    return CR_SUCCESS;
}

static LONG WINAPI list_packages(const wchar_t *family, UINT32 *count, wchar_t **names,
                                 UINT32 *length, wchar_t *buffer)
{
    if (!is(family, L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe") ||
        fake_fails(L"GetPackagesByPackageFamily", L"error"))
        return ERROR_INVALID_PARAMETER;
    UINT32 packages = (UINT32)fake_count(L"package"), needed = 0;
    for (UINT32 i = 0; i < packages; i++)
        needed += (UINT32)wcslen(fake_record(L"package", i)->fields[1]) + 1;
    bool fits = *count >= packages && *length >= needed &&
                !fake_fails(L"GetPackagesByPackageFamily", L"endless");
    *count = packages;
    *length = needed;
    for (UINT32 i = 0; fits && names && i < packages; i++) {
        const wchar_t *name = fake_record(L"package", i)->fields[1];
        names[i] = wmemcpy(buffer, name, wcslen(name) + 1);
        buffer += wcslen(name) + 1;
    }
    return fits ? ERROR_SUCCESS : ERROR_INSUFFICIENT_BUFFER;
}

static LONG WINAPI package_path(const wchar_t *name, UINT32 *length, wchar_t *path)
{
    const struct record *package;
    for (size_t i = 0; (package = fake_record(L"package", i)) && !is(package->fields[1], name); i++)
        continue;
    if (!package || fake_fails(L"GetPackagePathByFullName", L"error"))
        return ERROR_NOT_FOUND;
    UINT32 room = *length;
    *length = (UINT32)wcslen(package->fields[2]) + 1;
    if (room < *length)
        return ERROR_INSUFFICIENT_BUFFER;
    wmemcpy(path, package->fields[2], *length);
    return ERROR_SUCCESS;
}

const struct fake_function fake_discovery[] = {
    FAKE(D3DKMTEnumAdapters2, enumerate_adapters),
    FAKE(D3DKMTOpenAdapterFromLuid, open_adapter),
    FAKE(D3DKMTQueryAdapterInfo, query_adapter),
    FAKE(D3DKMTCloseAdapter, close_adapter),
    FAKE(CM_Get_Device_ID_ListW, list),
    FAKE(CM_Locate_DevNodeW, locate),
    FAKE(CM_Get_Child, get_child),
    FAKE(CM_Get_Sibling, get_sibling),
    FAKE(CM_Get_DevNode_Status, get_status),
    FAKE(CM_Get_DevNode_Registry_PropertyW, get_property),
    FAKE(CM_Open_DevNode_Key, open_key),
    FAKE(GetPackagesByPackageFamily, list_packages),
    FAKE(GetPackagePathByFullName, package_path),
    {NULL, NULL},
};
