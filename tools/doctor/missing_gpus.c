#include "doctor/missing_gpus.h"

#include "base/pattern.h"
#include "doctor/installed_drivers.h"
#include "policy/classify.h"
#include "policy/match.h"

/* A GPU with no address is matched by its vendor. If it has no vendor either, it is not on PCI, and
 * matches any device that is not on PCI. */
bool device_may_be_gpu(const struct candidate *candidate, const struct adapter *adapter)
{
    if (!adapter->pci.known && !adapter->dxgi_number)
        return adapter->vendor_id ? candidate->identity.vendor_id == adapter->vendor_id
                                  : !candidate->identity.pci.known;
    if (candidate->possible_gpus)
        return gpu_set_count(
            candidate->possible_gpus,
            adapter->dxgi_number
                ? (struct gpu_attribute){ATTRIBUTE_DXGI_NUMBER, .value = adapter->dxgi_number}
                : address_attribute(&adapter->pci));
    const struct adapter *gpu = candidate->gpu ? &candidate->gpu->adapter : &candidate->identity;
    return adapter->dxgi_number ? gpu->dxgi_number == adapter->dxgi_number
                                : pci_is_at(&gpu->pci, &adapter->pci);
}

bool driver_offers(const struct startup *startup, const struct driver *driver,
                   const struct gpu *gpu)
{
    FOR_EACH (candidate, startup->candidates)
        if (candidate->device && is_gpu(candidate->kind) &&
            (!driver || candidate->driver == driver) &&
            (!gpu || device_may_be_gpu(candidate, &gpu->adapter)))
            return true;
    return false;
}

static bool is_offered(const struct startup *startup, const struct gpu *gpu)
{
    return driver_offers(startup, NULL, gpu);
}

/* Whether `hide` names the GPU by its address or its id, so that no driver need offer it. */
static bool is_hidden_by_rule(const struct startup *startup, const struct gpu *gpu)
{
    struct candidate expected = {.identity = gpu->adapter, .is_expected = true};
    FOR_EACH (selector, startup->settings.rules.hide.selectors)
        if (selector->terms.count == 1 &&
            (selector_has(selector, TERM_PCI) || selector_has(selector, TERM_ID)) &&
            selector_match(selector, &expected) == MATCH_YES)
            return true;
    return false;
}

/* NVIDIA's driver gives a process that has a MIG instance no other device. */
static bool is_left_out_for_mig(const struct startup *startup, const struct gpu *gpu)
{
    if (!gpu->kernel_driver || !nocase_equal(gpu->kernel_driver, "nvidia"))
        return false;
    FOR_EACH (candidate, startup->candidates)
        if (candidate->device && candidate->vendor == VENDOR_NVIDIA &&
            nocase_has_word(candidate->device->name, "MIG"))
            return true;
    return false;
}

/* Whether the GPU belongs to another container or job. One that was given some of the GPUs is not
 * meant to have the others. */
static bool belongs_to_another_job(const struct startup *startup, gpu_list gpus,
                                   const struct gpu *gpu)
{
    if (gpu->allocation == GPU_PERHAPS_GIVEN)
        return is_offered(startup, &(struct gpu){.adapter.vendor_id = gpu->adapter.vendor_id});
    FOR_EACH (other, gpus)
        if (gpu->allocation == GPU_WITHHELD && other->allocation != GPU_WITHHELD)
            return true;
    return gpu->allocation == GPU_WITHHELD && is_offered(startup, NULL);
}

/* Whether an earlier GPU's report covers this one. All of a vendor's GPUs that this process may not
 * have been given share one report. */
static bool is_covered_by_earlier(gpu_list gpus, const struct gpu *gpu)
{
    for (const struct gpu *earlier = gpus.items; earlier < gpu; earlier++)
        if (gpu->allocation != GPU_GIVEN && earlier->allocation == gpu->allocation &&
            earlier->adapter.vendor_id == gpu->adapter.vendor_id)
            return true;
    return false;
}

static struct missing_gpu find_drivers_for(struct arena *arena, const struct doctor *doctor,
                                           const struct gpu *gpu)
{
    struct missing_gpu missing = {*gpu, vendor_driver_for(arena, gpu),
                                  .mesa = mesa_driver_name(arena, gpu) ? rusticl_driver() : NULL};
    for (const struct known_driver *row = missing.vendor_driver;
         row && row->name && !missing.installed_driver; row++)
        if (row->vendor == missing.vendor_driver->vendor && info_for_known(row)->gpus &&
            is_installed(doctor, row))
            missing.installed_driver = row;
    return missing;
}

static bool is_excluded(const struct startup *startup, const struct known_driver *known)
{
    const struct driver *driver = find_known_driver(startup, known);
    return driver && driver->facts.status == DRIVER_EXCLUDED;
}

missing_gpu_list missing_gpus(struct arena *arena, const struct doctor *doctor)
{
    const struct startup *startup = doctor->current;
    gpu_list found = os_gpus(arena, &doctor->system, startup->adapters), gpus = {0};
    /* Other display chips, as in servers and virtual machines, have no OpenCL driver to install. */
    FOR_EACH (gpu, found)
        if (may_have_driver(arena, gpu) &&
            (vendor_driver_for(arena, gpu) || mesa_driver_name(arena, gpu)))
            *LIST_ADD(arena, gpus) = *gpu;
    missing_gpu_list list = {0};
    FOR_EACH (gpu, gpus) {
        struct missing_gpu missing = find_drivers_for(arena, doctor, gpu);
        if (!is_offered(startup, gpu) && !is_hidden_by_rule(startup, gpu) &&
            !belongs_to_another_job(startup, gpus, gpu) && !is_left_out_for_mig(startup, gpu) &&
            !is_covered_by_earlier(gpus, gpu) && !is_excluded(startup, missing.installed_driver) &&
            !is_excluded(startup, missing.mesa))
            *LIST_ADD(arena, list) = missing;
    }
    return list;
}

bool may_lack_gpu(struct arena *arena, const struct doctor *doctor, const struct driver *driver)
{
    const struct known_driver *known = known_driver_of(driver, driver->facts.platforms.items);
    missing_gpu_list list = missing_gpus(arena, doctor);
    FOR_EACH (missing, list)
        if (!known || known == missing->mesa ||
            (missing->vendor_driver && known->vendor == missing->vendor_driver->vendor))
            return true;
    return lacks_gpu_in_wsl(doctor);
}

bool lacks_gpu_in_wsl(const struct doctor *doctor)
{
    return doctor->system.is_wsl && !is_offered(doctor->current, NULL);
}

bool any_gpu_is_missing(struct arena *arena, const struct doctor *doctor)
{
    return missing_gpus(arena, doctor).count || lacks_gpu_in_wsl(doctor);
}

const char *describe_gpu(struct arena *arena, const struct gpu *gpu)
{
    const struct adapter *ids = &gpu->adapter;
    const struct known_vendor *vendor = known_vendor_with_id(ids->vendor_id);
    if (!vendor)
        return text_format(arena, "the %s GPU", gpu->kernel_driver);
    if (gpu->allocation != GPU_GIVEN)
        return text_format(arena, "any %s GPU", vendor->names[0]);
    return text_format(arena, "the %s GPU %04x:%04x%s%s", vendor->names[0], ids->vendor_id,
                       ids->device_id, ids->pci.known ? " at " : "",
                       ids->pci.known ? pci_address_text(arena, &ids->pci) : "");
}

gpu_list gpus_of_vendor(struct arena *arena, const struct doctor *doctor, enum vendor vendor)
{
    gpu_list all = os_gpus(arena, &doctor->system, doctor->current->adapters), gpus = {0};
    FOR_EACH (gpu, all)
        if (classify_vendor_id(gpu->adapter.vendor_id) == vendor &&
            gpu->allocation != GPU_WITHHELD && may_have_driver(arena, gpu))
            *LIST_ADD(arena, gpus) = *gpu;
    return gpus;
}
