#include "doctor/rusticl.h"

#include "base/pattern.h"
#include "doctor/installed_drivers.h"
#include "doctor/missing_gpus.h"

#include <string.h>

static void add_name(struct arena *arena, string_list *names, const char *name)
{
    FOR_EACH (given, *names)
        if (name && nocase_has_word(*given, name))
            return;
    if (name)
        *LIST_ADD(arena, *names) = name;
}

/* Returns the change that enables the added Mesa drivers. Setting the variable replaces the build's
 * default list, so the value must also name the Mesa drivers that offer a device now. */
static struct variable_change change_to_enable(struct arena *arena, const struct doctor *doctor,
                                               string_list added)
{
    const char *variable = rusticl_driver()->enabled_by;
    const struct driver *mesa = find_known_driver(doctor->current, rusticl_driver());
    string_list names = text_split(arena, variable_after_fixes(arena, doctor, variable), ",");
    gpu_list gpus = os_gpus(arena, &doctor->system, doctor->current->adapters);
    FOR_EACH (candidate, doctor->current->candidates) {
        if (candidate->driver != mesa || !candidate->device)
            continue;
        if (!is_gpu(candidate->kind))
            add_name(arena, &names, MESA_CPU_DRIVER);
        FOR_EACH (gpu, gpus)
            if (is_gpu(candidate->kind) && device_may_be_gpu(candidate, &gpu->adapter))
                add_name(arena, &names, mesa_driver_name(arena, gpu));
    }
    FOR_EACH (name, added)
        add_name(arena, &names, *name);
    return (struct variable_change){variable, text_join(arena, names, ",")};
}

string_list mesa_drivers_for_gpus(struct arena *arena, const struct doctor *doctor)
{
    string_list names = {0};
    gpu_list gpus = os_gpus(arena, &doctor->system, doctor->current->adapters);
    FOR_EACH (gpu, gpus)
        if (gpu->allocation != GPU_WITHHELD)
            add_name(arena, &names, mesa_driver_name(arena, gpu));
    return names;
}

struct fix fix_to_enable_mesa(struct arena *arena, const struct doctor *doctor, string_list names)
{
    struct fix proposal = {{0}, {0}};
    if (!names.count || !is_installed(doctor, rusticl_driver()))
        return proposal;
    struct variable_change change = change_to_enable(arena, doctor, names);
    const char *old = variable_after_fixes(arena, doctor, change.name);
    if (strcmp(old ? old : "", change.value) == 0)
        return proposal;
    *LIST_ADD(arena, proposal.changes) = change;
    const struct driver *mesa = find_known_driver(doctor->current, rusticl_driver());
    FOR_EACH (installed, doctor->installed)
        if (installed->known == rusticl_driver() && (!mesa || driver_is_adopted(mesa)))
            *LIST_ADD(arena, proposal.to_register) = *installed;
    return proposal;
}
