#include "doctor/fixes.h"

#include "doctor/advice.h"
#include "doctor/variable_commands.h"
#include "os/process.h"

#include <string.h>

/* Whether two probes saw the same device. They are compared by address where there is one, since a
 * variable can change a device's name. */
static bool is_same_device(const struct candidate *a, const struct candidate *b)
{
    if (!a->device || !b->device || strcmp(a->driver->real_path, b->driver->real_path) != 0)
        return false;
    return a->device->pci.known ? pci_address_compare(&a->device->pci, &b->device->pci) == 0
                                : strcmp(a->device->name, b->device->name) == 0;
}

static size_t count_same_devices(const struct startup *startup, const struct candidate *candidate)
{
    size_t count = 0;
    FOR_EACH (other, startup->candidates)
        count += is_same_device(other, candidate);
    return count;
}

static const struct ranked_device *find_same_device(const struct startup *startup,
                                                    const struct candidate *candidate)
{
    FOR_EACH (ranked, startup->ranking.devices)
        if (is_same_device(&ranked->candidate, candidate))
            return ranked;
    return NULL;
}

const char *describe_loss(struct arena *arena, const struct startup *before,
                          const struct startup *after)
{
    FOR_EACH (ranked, before->ranking.devices)
        if (count_same_devices(after, &ranked->candidate) <
            count_same_devices(before, &ranked->candidate))
            return text_format(arena, "loses %s", candidate_name(arena, &ranked->candidate));
    return NULL;
}

/* Whether the fix meets a rule, registers an adopted driver, or adds a device. A second driver for
 * a GPU counts only if it is the better one, or if a rule asks for it. */
static bool is_improvement(const struct startup *before, const struct startup *after)
{
    if (!rule_is_met(before, &before->settings.rules.prefer) &&
        rule_is_met(after, &after->settings.rules.prefer))
        return true;
    if (!rule_is_met(before, &before->settings.rules.only) &&
        rule_is_met(after, &after->settings.rules.only))
        return true;
    const ranked_list lists[] = {after->ranking.devices, after->ranking.hidden};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        FOR_EACH (ranked, lists[i]) {
            const struct candidate *candidate = &ranked->candidate;
            const struct ranked_device *old = find_same_device(before, candidate);
            if (old && driver_is_adopted(old->candidate.driver) &&
                !driver_is_adopted(candidate->driver))
                return true;
            if (!candidate->duplicate && !ranked->other_build &&
                count_same_devices(after, candidate) > count_same_devices(before, candidate))
                return true;
        }
    return false;
}

static const char *lines_to_register(struct arena *arena, installed_list drivers)
{
    string_list sections = {0};
    FOR_EACH (driver, drivers)
        *LIST_ADD(arena, sections) = text_format(arena, "`[driver %s]` and `library = %s`",
                                                 driver->known->name, driver->path);
    const char *file = config_to_edit(arena);
    return text_format(arena, "the lines %s to %s", text_join(arena, sections, ", and "),
                       file ? file : "a file that CLSHIM_CONFIG names");
}

const char *describe_fix(struct arena *arena, const struct doctor *doctor, struct fix proposal)
{
    const char *commands = commands_for(arena, doctor, proposal.changes),
               *note = note_on_environment(arena, doctor, proposal.changes);
    if (!proposal.to_register.count)
        return text_format(arena, "Run %s.%s", commands, note);
    const char *lines = lines_to_register(arena, proposal.to_register);
    return proposal.changes.count
               ? text_format(arena, "Add %s, and run %s.%s", lines, commands, note)
               : text_format(arena, "Add %s.", lines);
}

struct variable_change change_to_extend(struct arena *arena, const char *variable, string_list list,
                                        string_list entries)
{
    LIST_UNSHARE(arena, list);
    FOR_EACH (entry, entries)
        *LIST_ADD(arena, list) = *entry;
    return (struct variable_change){variable,
                                    text_join(arena, list, (char[]){os_list_separator, '\0'})};
}

/* Returns the same fix with OCL_ICD_FILENAMES in place of [driver] sections, since setting a
 * variable is quicker than editing the config. */
static struct fix fix_by_variable(struct arena *arena, const struct doctor *doctor,
                                  struct fix proposal)
{
    string_list paths = {0};
    FOR_EACH (driver, proposal.to_register)
        *LIST_ADD(arena, paths) = driver->path;
    struct fix quick = {.changes = proposal.changes};
    LIST_UNSHARE(arena, quick.changes);
    *LIST_ADD(arena, quick.changes) =
        change_to_extend(arena, "OCL_ICD_FILENAMES", doctor->current->settings.filenames, paths);
    return quick;
}

static bool have_same_first_device(const struct startup *a, const struct startup *b)
{
    return a->ranking.devices.count && b->ranking.devices.count &&
           is_same_device(&a->ranking.devices.items[0].candidate,
                          &b->ranking.devices.items[0].candidate);
}

const char *recommend_fix(struct arena *arena, struct doctor *doctor, struct fix proposal)
{
    const struct startup *after = try_fix(arena, doctor, proposal);
    if (!after || !is_improvement(doctor->current, after) ||
        describe_loss(arena, doctor->current, after))
        return NULL;
    const char *text = describe_fix(arena, doctor, proposal);
    if (proposal.to_register.count) {
        /* OCL_ICD_FILENAMES also puts its drivers first within their class, so it is offered only
         * if the first device stays the same. */
        struct fix quick = fix_by_variable(arena, doctor, proposal);
        const struct startup *outcome = try_fix(arena, doctor, quick);
        if (outcome && have_same_first_device(outcome, after) &&
            !describe_loss(arena, after, outcome)) {
            text = text_format(arena, "%s For a permanent registration instead, add %s.",
                               describe_fix(arena, doctor, quick),
                               lines_to_register(arena, proposal.to_register));
            proposal = quick;
            after = outcome;
        }
    }
    const char *earlier =
        doctor->current == &doctor->listing->startup ? "" : ", with the other fixes here";
    accept_fix(arena, doctor, after, proposal.changes);
    if (!after->ranking.devices.count)
        return text_format(arena, "%s Tried%s: that adds a device, but the rules hide it.", text,
                           earlier);
    return text_format(arena, "%s Tried%s: that works, and programs get %s first.", text, earlier,
                       candidate_name(arena, &after->ranking.devices.items[0].candidate));
}
