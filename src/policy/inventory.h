/* The drivers of a machine and what they offer. A query and a probe both give this.
 * No string in it is NULL unless a comment says so. */
#pragma once

#include "base/machine.h"
#include "base/text.h"

enum { MAX_DRIVERS = 512, MAX_PLATFORMS = 512, MAX_DEVICES = 512 };

/* The bits of cl_device_type. */
enum { TYPE_CPU = 1 << 1, TYPE_GPU = 1 << 2, TYPE_ACCELERATOR = 1 << 3 };

/* What the program has been told of a device. That stands, whatever other devices come or go. */
enum prior_answer { NOT_ANSWERED, WAS_SHOWN, WAS_HIDDEN };

struct device {
    const char *name, *board_name, *driver_version;
    uint32_t type, vendor_id, device_id;
    bool unified_memory, available;
    bool outside_type_all; /* a custom device that the driver lists only when asked for those */
    struct pci_address pci;
    uint8_t uuid[UUID_SIZE], luid[LUID_SIZE];
    const char *vendor, *extensions;
    uint64_t memory_bytes;
    uint32_t compute_units, clock_mhz;
    bool double_precision;

    /* These hold in one process only. */
    void *handle;
    enum prior_answer prior_answer;
};

typedef LIST(struct device) device_list;

struct platform {
    const char *name, *vendor, *version, *suffix;
    device_list devices;
};

enum driver_status {
    DRIVER_UNASKED,
    DRIVER_WORKS,
    DRIVER_EXCLUDED, /* by a rule, on its name alone */
    DRIVER_NO_PLATFORM,
    DRIVER_BAD_REGISTRATION,
    DRIVER_CANNOT_OPEN,
    DRIVER_WRONG_ARCHITECTURE,
    DRIVER_NOT_A_DRIVER,
    DRIVER_OTHER_BUILD, /* cannot share a process with a build that is already open */
    DRIVER_CRASHED,
    DRIVER_HUNG,
    DRIVER_STATUS_COUNT
};

/* What opening a driver taught us. Only one that works has platforms. */
struct facts {
    enum driver_status status;
    const char *reason, *soname;
    LIST(struct platform) platforms;
    uint32_t load_ms;
    string_list variables; /* the names of those that it read in the probe */
};

enum source_type {
    SOURCE_FILE,         /* an .icd file */
    SOURCE_FILENAMES,    /* OCL_ICD_FILENAMES */
    SOURCE_SETTING,      /* another variable, or a [driver] section */
    SOURCE_REGISTRY,     /* Windows: the Vendors key */
    SOURCE_SYSTEM,       /* Windows: an adapter, a device or a package */
    SOURCE_UNREGISTERED, /* a known driver that is installed */
};

struct registration {
    enum source_type type;
    const char *name; /* the .icd file's, the section's, or else the library's */
    const char *library, *source;
    struct adapter adapter;
};

struct driver {
    LIST(struct registration) registrations; /* at least one; the first speaks for the driver */
    const char *located;   /* the file that the library's name leads to, or NULL */
    const char *real_path; /* that without links, or else the name */
    uint64_t file_stamp;
    int priority;
    const char *priority_origin; /* NULL if no section gave one */
    size_t listed_position;      /* in OCL_ICD_FILENAMES, or SIZE_MAX */
    bool programs_own; /* from the conda environment or the wheel that the program came with */
    bool lists_later;  /* its place in the order does not depend on its devices; see savings.h */
    struct facts facts;
};

typedef LIST(struct driver) driver_list;

static inline struct facts facts_of(enum driver_status status, const char *reason)
{
    return (struct facts){.status = status, .reason = reason, .soname = ""};
}

/* The two faults that would take a program down with the driver. */
static inline bool is_fatal(enum driver_status status)
{
    return status == DRIVER_CRASHED || status == DRIVER_HUNG;
}

static inline bool any_is_gpu(device_list devices)
{
    FOR_EACH (device, devices)
        if (device->type & TYPE_GPU)
            return true;
    return false;
}

static inline size_t facts_device_count(const struct facts *facts)
{
    size_t count = 0;
    FOR_EACH (platform, facts->platforms)
        count += platform->devices.count;
    return count;
}
