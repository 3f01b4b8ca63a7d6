#include "policy/known.h"

#include "base/pattern.h"

#include <stdio.h>
#include <string.h>

// clang-format off
#define NAMES(...) (const char *const[]){__VA_ARGS__, NULL}

static const struct known_vendor known_vendors[] = {
    {VENDOR_INTEL, NAMES("Intel"), .ids = {0x8086}, .masks = NAMES("ZE_AFFINITY_MASK"),
     /* DG1, Alchemist, Ponte Vecchio and Battlemage. */
     .discrete = "490? 56?? 0bd? e2??"},
    {VENDOR_AMD, NAMES("AMD", "Advanced Micro Devices"), .ids = {0x1002},
     .masks = NAMES("ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"), .empty_mask_counts = true,
     /* ROCm before 6.1.2, and rusticl, report that an APU's memory is not unified. */
     .integrated = NAMES(
         /* By ISA, as in LLVM's AMDGPU guide. */
         "gfx700", "gfx703", "gfx705", "gfx801", "gfx810", "gfx902", "gfx909", "gfx90c", "gfx1013",
         "gfx1033", "gfx1035", "gfx1036", "gfx1037", "gfx1103", "gfx115?", "gfx117?",
         /* By code name, as in Mesa's amd_family.h, now or earlier. */
         "palm", "sumo", "sumo2", "aruba", "kaveri", "kabini", "mullins", "carrizo", "stoney", "raven",
         "raven2", "renoir", "cyan_skillfish", "vangogh", "rembrandt", "yellow_carp", "raphael",
         "mendocino", "phoenix", "phoenix2", "strix1", "strix_halo", "krackan?",
         /* By the names of AMD's older driver. */
         "spectre", "spooky", "kalindi",
         /* By product, to cover future code names. A laptop's card is an "RX" or a "Pro". */
         "Radeon ??0M Graphics", "Radeon ???0S Graphics"),
     .discrete = "gfx802 gfx803 gfx900 gfx906 gfx908 gfx90a gfx1010 gfx1011 gfx1012 gfx1030 "
                 "gfx1031 gfx1032 gfx1034 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201"},
    {VENDOR_NVIDIA, NAMES("NVIDIA"), .ids = {0x10DE},
     .masks = NAMES("CUDA_VISIBLE_DEVICES"), .empty_mask_counts = true,
#if defined __x86_64__ || defined __i386__
     /* NVIDIA's integrated GPUs, such as Tegra and GB10, come with an Arm processor. */
     .discrete = "????",
#endif
    },
    {VENDOR_ARM, NAMES("Arm"), .ids = {0x13B5}},
    /* The second id is "QCOM", which DXGI passes on from ACPI. */
    {VENDOR_QUALCOMM, NAMES("Qualcomm"), .ids = {0x5143, 0x4D4F4351}},
    {VENDOR_OTHER, NAMES("Microsoft"), .ids = {0x1414}, .id_means_software = true},
    {.names = NULL},
};

/* The first row that matches is used. */
const struct known_driver known_drivers[] = {
    {"nvidia", .library = "nvidia-opencl", .vendor = VENDOR_NVIDIA, .traits = TRAIT_MAKERS_GPUS | TRAIT_FASTER_WHEN_SHARED,
     .linux_files = "libnvidia-opencl.so.1"},
    {"nvidia", .library = "nvopencl", .vendor = VENDOR_NVIDIA, .traits = TRAIT_MAKERS_GPUS},
    {"amd", .library = "amdocl", .vendor = VENDOR_AMD, .traits = TRAIT_MAKERS_GPUS | TRAIT_ONCE_HAD_CPU,
     .linux_files = "libamdocl64.so /opt/rocm/lib/libamdocl64.so"},
    {"intel-legacy", .library = "igdrcl_legacy", .vendor = VENDOR_INTEL, .traits = TRAIT_MAKERS_GPUS,
     .linux_files = "intel-opencl/libigdrcl_legacy1.so"},
    {"intel", .library = "igdrcl", .vendor = VENDOR_INTEL, .traits = TRAIT_MAKERS_GPUS,
     .linux_files = "libigdrcl.so intel-opencl/libigdrcl.so"},
    {"intel-cpu", .library = "intelocl", .vendor = VENDOR_INTEL, .linux_files = "libintelocl.so",
     .windows_files = "intelocl64.dll intelocl32.dll"},
    /* The emulator is in the intel-cpu library, or in one with a similar name. */
    {"intel-fpga-emulator", .platform = "Intel(R) FPGA Emulation", .traits = TRAIT_EMULATOR},
    {"mali", .library = "mali", .platform = "ARM Platform", .vendor = VENDOR_ARM, .traits = TRAIT_MAKERS_GPUS,
     .linux_files = "libmali.so libmali.so.1"},
    {"pocl", "pocl", "pocl", "Portable Computing Language", .traits = TRAIT_ONE_BUILD | TRAIT_LINKS_AS_IT_LISTS | TRAIT_STARTS_THREADS | TRAIT_USUALLY_CPU | TRAIT_MAY_BE_REMOTE,
     .linux_files = "libpocl.so.2", .windows_files = "pocl.dll"},
    {"rusticl", "rusticl", "RusticlOpenCL", "rusticl", .traits = TRAIT_LINKS_AS_IT_LISTS | TRAIT_STARTS_THREADS | TRAIT_LISTS_BY_NODE | TRAIT_FROM_MESA,
     .linux_files = "libRusticlOpenCL.so.1", .enabled_by = "RUSTICL_ENABLE"},
    {"clover", "clover", "MesaOpenCL", "Clover", .traits = TRAIT_INDIRECT | TRAIT_LISTS_BY_NODE | TRAIT_FROM_MESA,
     .linux_files = "libMesaOpenCL.so.1"},
    {"oclgrind", "oclgrind", "oclgrind", "Oclgrind", .traits = TRAIT_EMULATOR},
    {"clon12", "clon12", "OpenCLOn12", "OpenCLOn12", .traits = TRAIT_INDIRECT | TRAIT_COSTLY_MEMORY},
    /* clvk's library is usually named like a loader, so only its platform identifies it. */
    {"clvk", "clvk", "clvk", "clvk", .traits = TRAIT_INDIRECT},
    {.name = NULL},
};
// clang-format on

const struct known_vendor *known_vendor_with_id(uint32_t id)
{
    for (const struct known_vendor *known = known_vendors; id && known->names; known++)
        for (size_t i = 0; i < COUNT_OF(known->ids); i++)
            if (known->ids[i] == id)
                return known;
    return NULL;
}

/* Whether the text contains one of the names, which end with NULL. A name must be a whole word,
 * unless it has a ? wildcard. */
static bool text_has_name(const char *text, const char *const *names)
{
    for (; names && *names; names++)
        if (strchr(*names, '?') ? pattern_matches_part(*names, text)
                                : nocase_has_word(text, *names))
            return true;
    return false;
}

const struct known_vendor *known_vendor_named(const char *text)
{
    for (const struct known_vendor *known = known_vendors; known->names; known++)
        if (text_has_name(text, known->names))
            return known;
    return NULL;
}

bool is_integrated_by_name(enum vendor maker, const char *name)
{
    for (const struct known_vendor *known = known_vendors; known->names; known++)
        if (known->vendor == maker && text_has_name(name, known->integrated))
            return true;
    return false;
}

bool is_known_as_discrete(const struct adapter *adapter)
{
    const struct known_vendor *known = known_vendor_with_id(adapter->vendor_id);
    char id[sizeof "ffff"];
    snprintf(id, sizeof id, "%04x", (unsigned)(adapter->device_id & 0xFFFF));
    return known && (any_pattern_matches(known->discrete, id) ||
                     any_pattern_matches(known->discrete, adapter->isa));
}

unsigned makers_masked_by(string_list variables)
{
    unsigned makers = 0;
    for (const struct known_vendor *known = known_vendors; known->names; known++)
        for (const char *const *name = known->masks; name && *name; name++) {
            const char *value = variable_in(variables, *name);
            if (value && (*value || known->empty_mask_counts))
                makers |= 1U << known->vendor;
        }
    return makers;
}

uint32_t vendor_id_of(enum vendor vendor)
{
    const struct known_vendor *known = known_vendors;
    while (known->names && known->vendor != vendor)
        known++;
    return known->ids[0];
}

static const struct known_driver *by_library(const struct driver *driver)
{
    const char *library = text_file_name(driver->registrations.items[0].library);
    if (nocase_starts_with(library, "lib"))
        library += 3;
    for (const struct known_driver *known = known_drivers; known->name; known++)
        if (known->library && nocase_starts_with(library, known->library))
            return known;
    return NULL;
}

static const struct known_driver *by_platform(const struct platform *platform)
{
    for (const struct known_driver *known = known_drivers; platform && known->name; known++)
        if (known->platform && nocase_starts_with(platform->name, known->platform))
            return known;
    return NULL;
}

const struct known_driver *known_driver_of(const struct driver *driver,
                                           const struct platform *platform)
{
    const struct known_driver *library = driver ? by_library(driver) : NULL,
                              *named = by_platform(platform);
    return !library || (named && !named->library) ? named : library;
}

bool driver_has_trait(const struct driver *driver, const struct platform *platform,
                      enum driver_trait trait)
{
    const struct known_driver *known = known_driver_of(driver, platform);
    return known && (known->traits & trait);
}
