#include "doctor/remedies.h"

#include "doctor/advice.h"
#include "doctor/commands.h"
#include "os/process.h"

#include <string.h>

/* By address where there is one, since a variable can change a device's name. */
static bool are_alike(const struct candidate *a, const struct candidate *b)
{
    if (!a->device || !b->device || strcmp(a->driver->real_path, b->driver->real_path) != 0)
        return false;
    return a->device->pci.known ? pci_address_compare(&a->device->pci, &b->device->pci) == 0
                                : strcmp(a->device->name, b->device->name) == 0;
}

static size_t count_alike(const struct startup *startup, const struct candidate *candidate)
{
    size_t count = 0;
    FOR_EACH (other, startup->candidates)
        count += are_alike(other, candidate);
    return count;
}

static const struct ranked_device *counterpart(const struct startup *startup,
                                               const struct candidate *candidate)
{
    FOR_EACH (ranked, startup->ranking.devices)
        if (are_alike(&ranked->candidate, candidate))
            return ranked;
    return NULL;
}

const char *harm_of(struct arena *arena, const struct startup *before, const struct startup *after)
{
    FOR_EACH (ranked, before->ranking.devices)
        if (count_alike(after, &ranked->candidate) < count_alike(before, &ranked->candidate))
            return text_format(arena, "loses %s", candidate_name(arena, &ranked->candidate));
    return NULL;
}

/* A second driver for a GPU is a gain only if it is the better one, or if a rule asks for it. */
static bool gains(const struct startup *before, const struct startup *after)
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
            const struct ranked_device *old = counterpart(before, candidate);
            if (old && driver_is_adopted(old->candidate.driver) &&
                !driver_is_adopted(candidate->driver))
                return true;
            if (!candidate->duplicate && !ranked->other_build &&
                count_alike(after, candidate) > count_alike(before, candidate))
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

const char *remedy_text(struct arena *arena, const struct lab *lab, struct remedy remedy)
{
    const char *commands = commands_for(arena, lab, remedy.changes),
               *note = note_on_environment(arena, lab, remedy.changes);
    if (!remedy.to_register.count)
        return text_format(arena, "Run %s.%s", commands, note);
    const char *lines = lines_to_register(arena, remedy.to_register);
    return remedy.changes.count ? text_format(arena, "Add %s, and run %s.%s", lines, commands, note)
                                : text_format(arena, "Add %s.", lines);
}

struct change change_to_extend(struct arena *arena, const char *variable, string_list list,
                               string_list entries)
{
    LIST_UNSHARE(arena, list);
    FOR_EACH (entry, entries)
        *LIST_ADD(arena, list) = *entry;
    return (struct change){variable, text_join(arena, list, (char[]){os_list_separator, '\0'})};
}

/* A variable is quicker to set than a config is to edit. */
static struct remedy by_variable(struct arena *arena, const struct lab *lab, struct remedy remedy)
{
    string_list paths = {0};
    FOR_EACH (driver, remedy.to_register)
        *LIST_ADD(arena, paths) = driver->path;
    struct remedy quick = {.changes = remedy.changes};
    LIST_UNSHARE(arena, quick.changes);
    *LIST_ADD(arena, quick.changes) =
        change_to_extend(arena, "OCL_ICD_FILENAMES", lab->now->settings.filenames, paths);
    return quick;
}

static bool have_same_first(const struct startup *a, const struct startup *b)
{
    return a->ranking.devices.count && b->ranking.devices.count &&
           are_alike(&a->ranking.devices.items[0].candidate,
                     &b->ranking.devices.items[0].candidate);
}

const char *prescribe(struct arena *arena, struct lab *lab, struct remedy remedy)
{
    const struct startup *after = lab_try(arena, lab, remedy);
    if (!after || !gains(lab->now, after) || harm_of(arena, lab->now, after))
        return NULL;
    const char *text = remedy_text(arena, lab, remedy);
    if (remedy.to_register.count) {
        /* That variable also puts its drivers first within their class. */
        struct remedy quick = by_variable(arena, lab, remedy);
        const struct startup *outcome = lab_try(arena, lab, quick);
        if (outcome && have_same_first(outcome, after) && !harm_of(arena, after, outcome)) {
            text = text_format(arena, "%s To register for good instead, add %s.",
                               remedy_text(arena, lab, quick),
                               lines_to_register(arena, remedy.to_register));
            remedy = quick;
            after = outcome;
        }
    }
    const char *earlier = lab->now == &lab->listing->startup ? "" : ", with the other fixes here";
    lab_accept(arena, lab, after, remedy.changes);
    if (!after->ranking.devices.count)
        return text_format(arena, "%s Tried%s: that brings a device, but the rules hide it.", text,
                           earlier);
    return text_format(arena, "%s Tried%s: that works, and programs get %s first.", text, earlier,
                       candidate_name(arena, &after->ranking.devices.items[0].candidate));
}
