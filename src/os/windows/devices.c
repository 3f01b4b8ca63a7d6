/* Finds the drivers that are named in the software key of a display device or of its components. */
#include "base/pattern.h"
#include "os/windows/win32.h"

#include <cfgmgr32.h>
#include <stdlib.h>

#define DISPLAY_CLASS L"{4d36e968-e325-11ce-bfc1-08002be10318}"
#define COMPONENT_CLASS "{5c4c3332-344d-483c-8739-259e934c9cc8}"
#define PRESENT_IN_CLASS (CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT)

#define MANAGER_FUNCTIONS(X)                                                                       \
    X(CM_Locate_DevNodeW)                                                                          \
    X(CM_Get_DevNode_Status)                                                                       \
    X(CM_Open_DevNode_Key)                                                                         \
    X(CM_Get_Child)                                                                                \
    X(CM_Get_Sibling)                                                                              \
    X(CM_Get_DevNode_Registry_PropertyW)

/* Under Wine, some of these functions succeed without writing anything, so every output is zeroed
 * first. */
struct device_scan {
#define AS_MEMBER(name) __typeof__(name) *name;
    MANAGER_FUNCTIONS(AS_MEMBER)
    system_driver_list *drivers;
    wchar_t *text; /* a buffer for any path, plus the NULs that the system's answer may lack */
};

/* Whether the device needs a reboot. Its key then names the new driver, while the old one still
 * runs the hardware. */
static bool awaits_reboot(const struct device_scan *scan, DEVINST node)
{
    ULONG status = 0, problem = 0;
    if (scan->CM_Get_DevNode_Status(&status, &problem, node, 0) != CR_SUCCESS)
        return false;
    return (status & DN_NEED_RESTART) ||
           ((status & DN_HAS_PROBLEM) && problem == CM_PROB_NEED_RESTART);
}

static bool is_component(struct arena *arena, const struct device_scan *scan, DEVINST node)
{
    wchar_t class[MAX_GUID_STRING_LEN + 1] = L"";
    ULONG size = sizeof class - sizeof *class;
    return scan->CM_Get_DevNode_Registry_PropertyW(node, CM_DRP_CLASSGUID, NULL, class, &size, 0) ==
               CR_SUCCESS &&
           nocase_equal(from_wide(arena, class), COMPONENT_CLASS);
}

/* Adds the node's driver, which is the first string if there are several. Returns false if there is
 * none. */
static bool add_driver_of(struct arena *arena, const struct device_scan *scan, DEVINST node,
                          struct system_driver driver)
{
    HKEY key = NULL;
    if (awaits_reboot(scan, node) ||
        scan->CM_Open_DevNode_Key(node, KEY_QUERY_VALUE, 0, RegDisposition_OpenExisting, &key,
                                  CM_REGISTRY_SOFTWARE) != CR_SUCCESS ||
        !key)
        return false;
    DWORD size = MAX_WIDE_LENGTH * sizeof(wchar_t);
    LSTATUS status = RegGetValueW(key, NULL, driver_value_name(),
                                  RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, scan->text, &size);
    RegCloseKey(key);
    if (status != ERROR_SUCCESS || !size || !*scan->text)
        return false;
    driver.library = from_wide(arena, scan->text);
    *LIST_ADD(arena, *scan->drivers) = driver;
    return true;
}

static struct adapter ids_in(const char *instance)
{
    if (!pattern_matches_all("PCI\\VEN_????&DEV_*", instance))
        return (struct adapter){0};
    const char *vendor = instance + strlen("PCI\\VEN_"), *device = vendor + strlen("8086&DEV_");
    return (struct adapter){.vendor_id = strtoul(vendor, NULL, 16),
                            .device_id = strtoul(device, NULL, 16)};
}

static void add_display(struct arena *arena, const struct device_scan *scan, const char *instance)
{
    enum { MOST_CHILDREN = 256 };
    DEVINST node = 0, child = 0;
    if (scan->CM_Locate_DevNodeW(&node, to_wide(arena, instance), CM_LOCATE_DEVNODE_NORMAL) !=
            CR_SUCCESS ||
        !node || awaits_reboot(scan, node))
        return;
    struct system_driver driver = {.source = text_format(arena, "device %s", instance),
                                   .adapter = ids_in(instance)};
    if (add_driver_of(arena, scan, node, driver))
        return;
    driver.source = text_format(arena, "component of %s", instance);
    CONFIGRET status = scan->CM_Get_Child(&child, node, 0);
    for (int i = 0; status == CR_SUCCESS && child && i < MOST_CHILDREN; i++) {
        if (is_component(arena, scan, child))
            add_driver_of(arena, scan, child, driver);
        DEVINST sibling = 0;
        status = scan->CM_Get_Sibling(&sibling, child, 0);
        child = sibling;
    }
}

string_list display_devices(struct arena *arena)
{
    FIND_IN_SYSTEM(L"cfgmgr32.dll", CM_Get_Device_ID_ListW, list);
    wchar_t *ids = arena_alloc(arena, MAX_WIDE_LENGTH + 2, sizeof(wchar_t));
    if (!list || list(DISPLAY_CLASS, ids, MAX_WIDE_LENGTH, PRESENT_IN_CLASS) != CR_SUCCESS)
        return (string_list){0};
    return from_wide_list(arena, ids);
}

void find_device_drivers(struct arena *arena, system_driver_list *drivers)
{
    struct device_scan scan = {.drivers = drivers,
                               .text = arena_alloc(arena, MAX_WIDE_LENGTH + 2, sizeof(wchar_t))};
    bool complete = true;
#define RESOLVE(name)                                                                              \
    scan.name = (__typeof__(name) *)system_function(L"cfgmgr32.dll", #name);                       \
    complete &= scan.name != NULL;
    MANAGER_FUNCTIONS(RESOLVE)
    string_list displays = complete ? display_devices(arena) : (string_list){0};
    FOR_EACH (instance, displays)
        add_display(arena, &scan, *instance);
}
