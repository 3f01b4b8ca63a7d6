/* Where this system keeps drivers and settings, and what it knows of the hardware. */
#pragma once

#include "base/machine.h"
#include "base/text.h"

extern const bool os_is_windows;

/* Returns the system's config files in the order of reading, so each overrides those before it.
 * They need not exist. library_path may be NULL. */
string_list os_system_configs(struct arena *arena, const char *library_path);
/* These return the main system config, and the user's config, whose path depends on the
 * environment. Either may be NULL. */
const char *os_system_config(struct arena *arena);
const char *os_user_config(struct arena *arena);

/* The folders of .icd files, ending in NULL, and the folder of .lay files, which may be NULL. */
extern const char *const os_vendor_folders[];
extern const char *const os_layer_folder;

/* A driver that the system registers by some other means than an .icd file. */
struct system_driver {
    const char *library, *source;
    const char *error; /* why the driver is skipped, or NULL */
    bool disabled;     /* it was switched off on purpose, so the error is no fault */
    bool in_vendors_key;
    struct adapter adapter;
};

typedef LIST(struct system_driver) system_driver_list;

system_driver_list os_system_drivers(struct arena *arena);
/* Returns the layers that are registered other than by a .lay file, in the order of loading. */
string_list os_system_layers(struct arena *arena);

/* Returns Windows' graphics setting for the program with this path or name. */
enum gpu_preference os_gpu_preference(struct arena *arena, const char *program);
/* Returns the machine's GPUs. On Windows they are in the order of DXGI, which is slow to load, and
 * on Linux in the order of their render nodes. with_products also looks up their names. */
adapter_list os_adapters(struct arena *arena, bool with_products);

/* Returns a name that distinguishes this machine from others that share the user's home. */
const char *os_host_name(struct arena *arena);
/* Returns a hash that changes with the kernel, the GPUs, the user's access to them, the installed
 * libraries, and low resource limits. A reboot alone does not change it. */
uint64_t os_machine_stamp(struct arena *arena);

/* The prefixes of the variables that always count as read by a driver, because the probe cannot see
 * them being read. A change to one of them calls for a new probe. The list ends in NULL. */
extern const char *const os_unseen_variables[];
