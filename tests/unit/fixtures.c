#include "fixtures.h"

#define ANY(array) (array)[check_random(COUNT_OF(array))]

struct driver *add_driver(struct arena *arena, driver_list *drivers, const char *library)
{
    struct driver *driver = LIST_ADD(arena, *drivers);
    *driver = (struct driver){
        .real_path = library, .listed_position = SIZE_MAX, .facts = facts_of(DRIVER_WORKS, "")};
    *LIST_ADD(arena, driver->registrations) =
        (struct registration){.name = "some.icd", .library = library, .source = ""};
    return driver;
}

struct platform *add_platform(struct arena *arena, struct driver *driver, const char *name,
                              const char *vendor)
{
    struct platform *platform = LIST_ADD(arena, driver->facts.platforms);
    *platform = (struct platform){.name = name, .vendor = vendor, .version = "", .suffix = ""};
    return platform;
}

struct device *add_device(struct arena *arena, struct platform *platform, const char *name,
                          uint32_t type, uint32_t vendor_id)
{
    struct device *device = LIST_ADD(arena, platform->devices);
    *device = (struct device){.name = name,
                              .board_name = "",
                              .driver_version = "",
                              .vendor = "",
                              .extensions = "",
                              .type = type,
                              .vendor_id = vendor_id};
    return device;
}

static void add_random_device(struct arena *arena, struct platform *platform, unsigned serial)
{
    static const char *const names[] = {"alpha", "beta", "gfx1103"};
    static const char *const versions[] = {"1.9", "1.10", "01.10"};
    static const uint32_t types[] = {TYPE_GPU, TYPE_GPU, TYPE_CPU, TYPE_ACCELERATOR, 15};
    static const uint32_t vendors[] = {0x8086, 0x1002, 0x10DE, 0};
    struct device *device = add_device(arena, platform, ANY(names), 0, 0);
    device->type = ANY(types);
    device->vendor_id = ANY(vendors);
    device->driver_version = ANY(versions);
    device->board_name = text_format(arena, "#%u", serial);
    device->unified_memory = check_random(2);
    device->pci.bus = check_random(3);
    device->pci.known = device->pci.bus > 0;
    device->pci.lacks_domain = check_random(2);
    device->luid[0] = (uint8_t)(check_random(2) * check_random(3));
}

driver_list random_drivers(struct arena *arena)
{
    static const char *const libraries[] = {"libpocl.so", "libMesaOpenCL.so", "libx.so", "liby.so"};
    static const char *const names[] = {"One", "Two", "OpenCLOn12"};
    static const char *const vendors[] = {"Intel", "NVIDIA", "Mesa"};
    static const char *const sonames[] = {"", "", "", "libsame.so"};
    driver_list drivers = {0};
    unsigned serial = 0;
    for (unsigned d = 0, driver_count = 1 + check_random(5); d < driver_count; d++) {
        struct driver *driver =
            add_driver(arena, &drivers, text_format(arena, "/%u/%s", d, ANY(libraries)));
        driver->priority = check_random(6) == 0;
        driver->listed_position = check_random(6) == 0 ? d : SIZE_MAX;
        driver->facts.soname = ANY(sonames);
        for (unsigned p = 1 + check_random(2); p > 0; p--) {
            struct platform *platform = add_platform(arena, driver, ANY(names), "");
            platform->vendor = ANY(vendors);
            platform->suffix = text_format(arena, "#%u", serial++);
            for (unsigned n = check_random(4); n > 0; n--)
                add_random_device(arena, platform, serial++);
        }
    }
    return drivers;
}

const char *parse_rule(struct arena *arena, enum rule_type type, const char *list,
                       struct rule *rule)
{
    problem_list problems = {0};
    rule_parse(arena, type, list, rule, &(struct complaints){&problems, .source = "RULE"});
    return problems.count ? problems.items[0].message : "";
}

static struct rule random_rule(struct arena *arena, enum rule_type type, const char *own_word)
{
    const char *const selectors[] = {"gpu",           "intel-dgfx", "igfx",
                                     "cpu",           "pocl",       "nvidia",
                                     "name:beta",     "driver:x",   "platform:two+gpu",
                                     "pci:01:00.0",   "system",     "not:igfx",
                                     "not:pocl+cpu",  "gpu+nth:1",  "dgfx+local-rank",
                                     "gpu+not:nth:0", own_word};
    string_list list = {0};
    for (unsigned n = check_random(2) * (1 + check_random(3)); n > 0; n--)
        *LIST_ADD(arena, list) = ANY(selectors);
    struct rule rule;
    CHECK_TEXT(parse_rule(arena, type, text_join(arena, list, ","), &rule), "");
    return rule;
}

struct rules random_rules(struct arena *arena)
{
    struct rules rules = {.ignore_hardware = check_random(8) == 0};
    rules.local_rank = check_random(5);
    rules.gpu_preference = check_random(2) ? GPU_NO_PREFERENCE : check_random(GPU_SPECIFIC + 1);
    rules.prefer = random_rule(arena, RULE_PREFER, "software");
    rules.only = random_rule(arena, RULE_ONLY, "best");
    rules.hide = random_rule(arena, RULE_HIDE, "duplicate, empty");
    return rules;
}
