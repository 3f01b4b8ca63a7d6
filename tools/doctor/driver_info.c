#include "doctor/driver_info.h"

#include "base/pattern.h"
#include "policy/classify.h"

#include <string.h>

// clang-format off
#define PACKAGES(...) .packages = (const struct package[]){__VA_ARGS__, {0}}

static const struct vendor_info vendors[] = {
    /* These are the GPUs before Gen8, and Cherry View. */
    [VENDOR_INTEL] = {.too_old = "004? 01?? 04?? 0a0? 0a1? 0a2? 0c?? 0d?? 0f3? 22b? 25?? 27?? 29?? 2a?? 2e?? a0?1"},
    [VENDOR_AMD] = {.accelerators_are_gpus = true},
};

static const struct driver_info drivers[] = {
    {"nvidia-opencl", "NVIDIA's driver with its OpenCL library, in a release that still supports this GPU",
     .gpus = "*", .kernel_drivers = "nvidia", .container_options = "--gpus all",
     .node = "/dev/nvidia-uvm", .without_node = "Run `sudo nvidia-modprobe -u -c 0`.",
     .in_container = "The host supplies NVIDIA's driver: start the container with `-e NVIDIA_DRIVER_CAPABILITIES=compute,utility`.",
     .in_wsl = "There is no OpenCL driver for WSL; use PoCL's CUDA back end, or run the program on Windows.",
     .when_slow = "If `nvidia-smi` shows that persistence mode is off, run `nvidia-smi -pm 1` as root."},
    {"amdocl", "ROCm's OpenCL runtime, if it supports this GPU", .worth_trying = {"ROC_ENABLE_PRE_VEGA", "1"},
     PACKAGES({"fedora", .name = "rocm-opencl"}, {"arch", .name = "rocm-opencl-runtime"}),
     .gpus = "*", .kernel_drivers = "amdgpu", .node = "/dev/kfd", .without_node = "Use a kernel that has it.",
     .container_options = "--device /dev/kfd --device /dev/dri", .in_wsl = "Install ROCm for WSL.", .works_in_wsl = true},
    {"igdrcl_legacy", "intel-opencl-icd-legacy1 from Intel's compute-runtime 24.35, the last release for Gen8 to Gen11",
     /* Broadwell; Skylake; Kaby, Coffee, Comet, Apollo, Gemini, Ice, Elkhart and Jasper Lake; Lakefield. */
     .gpus = "16?? 19?? 59?? 87c? 3e?? 9b?? ?a84 ?a85 318? 8a?? 45?? 4e?? 9840",
     .kernel_drivers = "i915", .container_options = "--device /dev/dri"},
    {"igdrcl", "intel-opencl-icd from Intel's compute-runtime, in a release that is newer than the GPU",
     PACKAGES({"ubuntu", "intel-opencl-icd", .kernel_drivers = "i915"}, {"arch", .name = "intel-compute-runtime"}),
     .gpus = "*", .kernel_drivers = "i915 xe", .container_options = "--device /dev/dri", .works_in_wsl = true},
    {"pocl", "PoCL", .is_for_any_cpu = true,
     PACKAGES({"debian", .name = "pocl-opencl-icd"}, {"ubuntu", .name = "pocl-opencl-icd"},
              {"fedora", .name = "pocl"}, {"arch", .name = "pocl"}, {"opensuse", .name = "pocl"})},
    {"RusticlOpenCL", "Mesa's rusticl", .container_options = "--device /dev/dri",
     PACKAGES({"debian", "mesa-opencl-icd", .not_in = "buster bullseye"}, {"arch", .name = "opencl-mesa"},
              {"ubuntu", "mesa-opencl-icd", .not_in = "bionic focal jammy"}, {"fedora", .name = "mesa-libOpenCL"})},
};

/* Mesa's drivers, by their names in RUSTICL_ENABLE, and the kernel drivers that each works with. */
static const struct {
    const char *name, *kernel_drivers, *gpus;
} mesa_drivers[] = {
    {"iris", .kernel_drivers = "i915 xe"},
    {"radeonsi", .kernel_drivers = "amdgpu"},
    {"zink", .kernel_drivers = "nouveau", .gpus = "1e?? 1f?? 2???"}, /* from Turing on */
    {"nouveau", .kernel_drivers = "nouveau"},
    {"v3d", .kernel_drivers = "v3d"},
    {"panfrost", .kernel_drivers = "panfrost panthor"},
    {"freedreno", .kernel_drivers = "msm msm_dpu msm_mdp adreno"},
    {"asahi", .kernel_drivers = "asahi"},
};
// clang-format on

const struct driver_info *info_for_known(const struct known_driver *known)
{
    static const struct driver_info none;
    for (size_t i = 0; known && known->library && i < COUNT_OF(drivers); i++)
        if (strcmp(drivers[i].library, known->library) == 0)
            return &drivers[i];
    return &none;
}

const struct driver_info *info_for_driver(const struct driver *driver)
{
    return info_for_known(known_driver_of(driver, driver->facts.platforms.items));
}

static bool has_id_among(struct arena *arena, const struct gpu *gpu, const char *ids)
{
    return any_pattern_matches(ids, text_format(arena, "%04x", gpu->adapter.device_id));
}

bool may_have_driver(struct arena *arena, const struct gpu *gpu)
{
    const struct known_vendor *known = known_vendor_with_id(gpu->adapter.vendor_id);
    if (!known || known->vendor >= COUNT_OF(vendors))
        return !gpu->is_accelerator;
    const struct vendor_info *info = &vendors[known->vendor];
    return (!gpu->is_accelerator || info->accelerators_are_gpus) &&
           !has_id_among(arena, gpu, info->too_old);
}

const struct known_driver *vendor_driver_for(struct arena *arena, const struct gpu *gpu)
{
    for (const struct known_driver *known = known_drivers; known->name; known++)
        if (known->vendor == classify_vendor_id(gpu->adapter.vendor_id) &&
            has_id_among(arena, gpu, info_for_known(known)->gpus))
            return known;
    return NULL;
}

const struct known_driver *rusticl_driver(void)
{
    const struct known_driver *known = known_drivers;
    while (!known->enabled_by)
        known++;
    return known;
}

const char *mesa_driver_name(struct arena *arena, const struct gpu *gpu)
{
    for (size_t i = 0; i < COUNT_OF(mesa_drivers); i++)
        if (any_pattern_matches(mesa_drivers[i].kernel_drivers, gpu->kernel_driver) &&
            (!mesa_drivers[i].gpus || has_id_among(arena, gpu, mesa_drivers[i].gpus)))
            return mesa_drivers[i].name;
    return NULL;
}

const struct package *package_for(const struct known_driver *known, const struct system *system,
                                  const char *kernel_driver)
{
    const struct package *package = system->distribution ? info_for_known(known)->packages : NULL;
    for (; package && package->name; package++)
        if (strcmp(package->distribution, system->distribution) == 0 &&
            !any_pattern_matches(package->not_in, system->codename) &&
            (!package->kernel_drivers ||
             any_pattern_matches(package->kernel_drivers, kernel_driver)))
            return package;
    return NULL;
}
