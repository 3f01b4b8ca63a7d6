/* Lists the GPUs from sysfs. Reading these files does not wake a GPU that is suspended. */
#include "base/map.h"
#include "base/pattern.h"
#include "os/files.h"
#include "os/posix/posix.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { DRM_MAJOR = 226 };

uint32_t read_pci_number(struct arena *arena, const char *folder, const char *name)
{
    return (uint32_t)strtoul(read_kernel_file(arena, path_join(arena, folder, name)), NULL, 0);
}

/* In sysfs, the name of a DRM node contains its minor number. */
static void add_node_numbers(struct arena *arena, const char *folder, struct adapter *adapter)
{
    string_list nodes = os_list_folder(arena, path_join(arena, folder, "drm"), "");
    FOR_EACH (node, nodes) {
        const char *name = text_file_name(*node);
        if (nocase_starts_with(name, "renderD"))
            adapter->render_number =
                (struct device_number){DRM_MAJOR, number_after(name, "renderD")};
        else if (nocase_starts_with(name, "card"))
            adapter->card_number = (struct device_number){DRM_MAJOR, number_after(name, "card")};
    }
}

static struct adapter *with_minor(const struct map *by_minor, uint32_t number)
{
    struct adapter **adapter = map_find(by_minor, MAP_KEY(number));
    return adapter ? *adapter : NULL;
}

/* Returns the GPU to which a file under /dev/dri belongs, and the file's minor number. A container
 * may get a node under a different name, so a device file is identified by its number. */
static struct adapter *owner_of_node(const struct map *by_minor, const char *path, uint32_t *number)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    if (S_ISCHR(status.st_mode)) {
        *number = minor(status.st_rdev);
        return major(status.st_rdev) == DRM_MAJOR ? with_minor(by_minor, *number) : NULL;
    }
    const char *digits = strpbrk(text_file_name(path), "0123456789");
    return digits && text_to_number(digits, 10, UINT32_MAX, number) ? with_minor(by_minor, *number)
                                                                    : NULL;
}

/* Adds each GPU's files in /dev/dri, and its position in libdrm's list. libdrm orders the GPUs by
 * the first node of each that readdir returns. */
static void add_nodes(struct arena *arena, const struct map *by_minor)
{
    uint32_t position = 0, number;
    string_list names = names_in_folder(arena, "/dev/dri");
    FOR_EACH (name, names) {
        const char *path = path_join(arena, "/dev/dri", *name);
        struct adapter *adapter = owner_of_node(by_minor, path, &number);
        if (!adapter)
            continue;
        *LIST_ADD(arena, adapter->nodes) = *name;
        if (!adapter->drm_position)
            adapter->drm_position = ++position;
        uint32_t in_name = number_after(*name, "renderD");
        if (in_name && number == adapter->render_number.minor && !adapter->render_node) {
            adapter->render_path = path;
            adapter->render_node = access(path, R_OK | W_OK) == 0 ? in_name : 0;
        }
    }
    string_list links = os_list_folder(arena, "/dev/dri/by-path", "");
    FOR_EACH (link, links) {
        const char *target = os_real_path(arena, *link);
        struct adapter *adapter = target ? owner_of_node(by_minor, target, &number) : NULL;
        if (adapter)
            *LIST_ADD(arena, adapter->nodes) = *link + strlen("/dev/dri/");
    }
}

/* Reads each AMD GPU's ISA from the topology of the kfd driver, where 90012 stands for gfx90c. */
static void add_isas(struct arena *arena, const struct map *by_minor)
{
    string_list nodes = os_list_folder(arena, "/sys/class/kfd/kfd/topology/nodes", "");
    FOR_EACH (node, nodes) {
        const char *properties = read_kernel_file(arena, path_join(arena, *node, "properties"));
        uint32_t isa = number_after(properties, "gfx_target_version ");
        struct adapter *adapter =
            with_minor(by_minor, number_after(properties, "drm_render_minor "));
        if (isa && adapter && adapter->render_number.major)
            adapter->isa = text_format(arena, "gfx%u%x%x", isa / 10000, isa / 100 % 100, isa % 100);
    }
}

static void add_node_details(struct arena *arena, adapter_list adapters)
{
    struct map by_minor = {0};
    FOR_EACH (adapter, adapters) {
        const struct device_number numbers[] = {adapter->render_number, adapter->card_number};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            if (numbers[i].major)
                *(struct adapter **)map_get(arena, &by_minor, MAP_KEY(numbers[i].minor),
                                            sizeof adapter) = adapter;
    }
    if (!by_minor.count)
        return;
    add_nodes(arena, &by_minor);
    add_isas(arena, &by_minor);
}

/* Whether a GPU with no render node is reserved for a virtual machine, which means that it is bound
 * to a stub driver or is a virtual function. No OpenCL driver on the host can offer it. */
static bool is_reserved_for_vm(struct arena *arena, const char *folder)
{
    char target[256] = "";
    const char *driver = readlink(path_join(arena, folder, "driver"), target, sizeof target - 1) > 0
                             ? text_file_name(target)
                             : "";
    return strstr(driver, "vfio") || strcmp(driver, "pci-stub") == 0 ||
           strcmp(driver, "pciback") == 0 || access(path_join(arena, folder, "physfn"), F_OK) == 0;
}

/* Finds the product name in pci.ids. There, a vendor's line is followed by a line for each of its
 * devices, such as "\t56a0  DG2 [Arc A770]". */
static const char *product_in(struct arena *arena, const char *ids, const struct adapter *adapter)
{
    const char *device = text_format(arena, "\n\t%04x  ", adapter->device_id);
    const char *line = strstr(ids, text_format(arena, "\n%04x  ", adapter->vendor_id));
    while (line && (line = strchr(line + 1, '\n')) && (line[1] == '\t' || line[1] == '#')) {
        const char *bracket = nocase_starts_with(line, device) ? strpbrk(line + 1, "[\n") : NULL;
        if (bracket && *bracket == '[')
            return text_format(arena, "%.*s", (int)strcspn(bracket + 1, "]\n"), bracket + 1);
    }
    return NULL;
}

static void add_products(struct arena *arena, adapter_list adapters)
{
    enum { MOST_KIB = 8192 };
    const char *ids = os_read_file(arena, "/usr/share/misc/pci.ids", MOST_KIB).bytes;
    if (!ids)
        ids = os_read_file(arena, "/usr/share/hwdata/pci.ids", MOST_KIB).bytes;
    struct map by_id = {0};
    for (size_t i = 0; ids && i < adapters.count; i++) {
        struct adapter *adapter = &adapters.items[i];
        const struct adapter **first =
            map_get(arena, &by_id, MAP_KEY(adapter->vendor_id, adapter->device_id), sizeof *first);
        adapter->product = *first ? (*first)->product : product_in(arena, ids, adapter);
        *first = adapter;
    }
}

static int by_render_node(const void *left, const void *right)
{
    const struct adapter *a = left, *b = right;
    int order = COMPARE(a->render_node, b->render_node);
    return order ? order : pci_address_compare(&a->pci, &b->pci);
}

adapter_list os_adapters(struct arena *arena, bool with_products)
{
    adapter_list adapters = {0};
    string_list folders = os_list_folder(arena, PCI_DEVICES, "");
    FOR_EACH (folder, folders) {
        uint32_t class = read_pci_number(arena, *folder, "class") >> 16;
        if (class != PCI_CLASS_DISPLAY && class != PCI_CLASS_ACCELERATOR)
            continue;
        struct adapter adapter = {
            .vendor_id = read_pci_number(arena, *folder, "vendor"),
            .device_id = read_pci_number(arena, *folder, "device"),
            .pci = pci_address_parse(text_file_name(*folder)),
            .drives_screen = read_pci_number(arena, *folder, "boot_vga"),
        };
        add_node_numbers(arena, *folder, &adapter);
        if (adapter.render_number.major || !is_reserved_for_vm(arena, *folder))
            *LIST_ADD(arena, adapters) = adapter;
    }
    add_node_details(arena, adapters);
    LIST_SORT(adapters, by_render_node);
    if (with_products && adapters.count)
        add_products(arena, adapters);
    return adapters;
}
