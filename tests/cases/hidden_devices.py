"""A hidden device stays out of reach, even where the driver hands it out unasked."""

import json

from harness import BOTH_WAYS, case, device, needs, platform, same

# What the mock cannot do. The second platform gives its one handle to a new device when the file
# "swapped" appears. A context that is made by type is always on the first platform's device.
DRIVER = r"""
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static void *table[256];
static struct object { void *table; }
    platforms[2] = {{table}, {table}}, gpus[2] = {{table}, {table}}, context = {table}, *in_context;

#define ANSWER size_t room, void *value, size_t *size_ret
#define GIVE(bytes, size) give(bytes, size, room, value, size_ret)
static int give(const void *bytes, size_t size, ANSWER) {
    if (value && room < size) return -30;
    if (value) memcpy(value, bytes, size);
    if (size_ret) *size_ret = size;
    return 0;
}
static int platform_info(void *platform, unsigned query, ANSWER) {
    const char *text = query == 0x901 ? "OpenCL 1.2" : "cl_khr_icd";
    return GIVE(text, strlen(text) + 1);
}
static int device_info(struct object *gpu, unsigned query, ANSWER) {
    const char *name = gpu == gpus ? "other" : access(FOLDER "/swapped", F_OK) ? "card" : "secret";
    if (query == 0x1000) return GIVE(&(uint64_t){4}, 8);
    if (query == 0x1031) return GIVE(&(void *){platforms + (gpu - gpus)}, sizeof(void *));
    return query == 0x102B ? GIVE(name, strlen(name) + 1) : -30;
}
static int devices(struct object *owner, uint64_t type, unsigned room, void **list, unsigned *n) {
    if (!(type & 4) || !access(FOLDER "/unplugged", F_OK)) return -1;
    if (list) *list = gpus + (owner - platforms);
    if (n) *n = 1;
    return 0;
}
static void *create(void *with, unsigned n, void **list, void *notify, void *data, int *status) {
    in_context = *list;
    if (status) *status = 0;
    return &context;
}
static void *create_by_type(void *with, uint64_t type, void *notify, void *data, int *status) {
    return create(with, 1, &(void *){gpus}, notify, data, status);
}
static int release(void *handle) { return 0; }
static int context_info(void *handle, unsigned query, ANSWER) {
    return query == 0x1081 ? GIVE(&in_context, sizeof in_context) : -30;
}
int clIcdGetPlatformIDsKHR(unsigned room, void **list, unsigned *n) {
    void *functions[] = {[1] = platform_info, devices, device_info, create, create_by_type,
                         [7] = release, context_info};
    memcpy(table, functions, sizeof functions);
    for (unsigned i = 0; list && i < room && i < 2; i++) list[i] = platforms + i;
    if (n) *n = 2;
    return 0;
}
void *clGetExtensionFunctionAddress(const char *name) {
    return !strcmp(name, "clIcdGetPlatformIDsKHR") ? (void *)clIcdGetPlatformIDsKHR
           : !strcmp(name, "clGetPlatformInfo") ? (void *)platform_info : NULL;
}
"""


def install_driver(m):
    needs("cc")
    library, source = m.folder / "driver.so", m.write("driver.c", DRIVER)
    folder = f"-DFOLDER={json.dumps(str(m.folder), ensure_ascii=False)}"
    m.run("cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", folder, "-o", library, source)
    m.register("driver", library)


@case("native")
def a_new_device_with_an_old_handle_is_judged_afresh(m):
    install_driver(m)
    gpus, unplugged = "devices=0,4", m.folder / "unplugged"
    swap = [f"create={unplugged}", gpus, f"create={m.folder / 'swapped'}", f"remove={unplugged}"]
    result = m.ask(gpus, *swap, gpus, CLSHIM_HIDE="name:secret, name:other")
    same(result.lines, ["card", "error -1", "error -1"])
    same(m.ask(gpus, CLSHIM_HIDE="name:other").lines, ["secret"])


@case("native")
def a_context_has_no_device_of_another_platform(m):
    install_driver(m)
    same(m.ask("context=0,4", "context=null,4", CLSHIM_HIDE="name:other").lines, ["card"] * 2)


@case(*BOTH_WAYS)
def a_context_whose_devices_the_driver_chooses_has_no_hidden_one(m):
    m.driver("a", platform("a", device("hidden"), device("shown")))
    (context,) = m.ask("properties=4,403f,1", CLSHIM_HIDE="name:hidden").rows
    same(context[1:], ["shown"])
