/* Where this system keeps drivers and settings, and what it knows of the hardware. */
#pragma once

#include "base/machine.h"
#include "base/text.h"

extern const bool os_is_windows;

/* The files that make up the system's settings, weakest first; they need not exist. The library's
 * path may be NULL. */
string_list os_system_configs(struct arena *arena, const char *library_path);
/* The one of them to edit, and the user's, which depends on the environment. May be NULL. */
const char *os_system_config(struct arena *arena);
const char *os_user_config(struct arena *arena);

/* Folders of .icd files, ending in NULL, and the folder of .lay files or NULL. */
extern const char *const os_vendor_folders[];
extern const char *const os_layer_folder;

/* A driver that the system registers other than by an .icd file. */
struct system_driver {
    const char *library, *source;
    const char *error; /* why it is to be skipped, or NULL */
    bool disabled;     /* on purpose, so the error is no fault */
    bool in_vendors_key;
    struct adapter adapter;
};

typedef LIST(struct system_driver) system_driver_list;

system_driver_list os_system_drivers(struct arena *arena);
/* Likewise for layers, in the order to load them. */
string_list os_system_layers(struct arena *arena);

/* For the program at this path, or with this name. Only Windows has one. */
enum gpu_preference os_gpu_preference(struct arena *arena, const char *program);
/* The machine's GPUs: in DXGI's order, which is costly, or on Linux in that of their render nodes.
 * with_products also looks up their names. */
adapter_list os_adapters(struct arena *arena, bool with_products);

/* Tells this machine from others that share the user's home. */
const char *os_host_name(struct arena *arena);
/* Changes with the kernel, the GPUs, the user's access to them, the installed libraries, and tight
 * limits on this process. A reboot alone does not change it. */
uint64_t os_machine_stamp(struct arena *arena);

/* Starts of the names of variables that a driver may heed unseen by the probe. Ends in NULL. */
extern const char *const os_unseen_variables[];
