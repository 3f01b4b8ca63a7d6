/* The notes under the table of devices. They point to the doctor, and explain how to name a device
 * in a rule. */
#include "doctor/doctor.h"
#include "list/output.h"

#define WAYS_TO_CHOOSE "its SELECTOR, or count with nth: (gpu+nth:1 is the second GPU)"

/* Users mistake the table's # column for `index:`, which counts within each driver. Returns the
 * number of warnings. */
static size_t warn_about_bare_indexes(const struct list_output *output, const struct rule *rule)
{
    size_t count = 0;
    FOR_EACH (selector, rule->selectors) {
        if (!selector_has(selector, TERM_INDEX) || selector_has(selector, TERM_DRIVER))
            continue;
        const char *where = text_format(output->arena, "%s: \"%s\"", rule->origin, selector->text);
        buffer_format(output->arena, output->out,
                      "\n%s is not the # column: index: counts within each driver.\n"
                      "To name a device, copy " WAYS_TO_CHOOSE ".\n",
                      text_printable(output->arena, where));
        count++;
    }
    return count;
}

bool print_index_warnings(const struct list_output *output)
{
    const struct rules *rules = &output->listing->startup.settings.rules;
    size_t count = warn_about_bare_indexes(output, &rules->prefer);
    count += warn_about_bare_indexes(output, &rules->only);
    count += warn_about_bare_indexes(output, &rules->hide);
    return count > 0;
}

static void print_unidentified_gpus(const struct list_output *output)
{
    const struct ranking *ranking = &output->listing->startup.ranking;
    FOR_EACH (platform, ranking->platforms)
        FOR_EACH (ranked, platform->devices) {
            const struct gpu_set *gpus = ranked->candidate.possible_gpus;
            if (!gpus)
                continue;
            buffer_format(output->arena, output->out, "\nDevice %td.%td ",
                          platform - ranking->platforms.items, ranked - platform->devices.items);
            if (ranked->candidate.may_be_another)
                buffer_format(
                    output->arena, output->out,
                    "may be one of the identified GPUs or a different one, and its driver "
                    "does not say which. Hiding any GPU that it may be also hides it.\n");
            else
                buffer_format(output->arena, output->out,
                              "is one of %zu identical GPUs, and its driver does not say which. "
                              "Hiding any of them also hides it.\n",
                              gpus->members.count);
        }
}

static void point_to_doctor(const struct list_output *output)
{
    struct arena *arena = output->arena;
    const struct startup *startup = &output->listing->startup;
    string_list without_devices = {0};
    driver_order drivers = drivers_in_order(arena, output->listing);
    FOR_EACH (driver, drivers)
        if ((*driver)->facts.status != DRIVER_EXCLUDED && !facts_device_count(&(*driver)->facts))
            *LIST_ADD(arena, without_devices) = text_printable(arena, driver_label(arena, *driver));
    /* If there is no device at all, the table has already pointed to the doctor. */
    if (!startup->ranking.devices.count)
        return;
    if (gpu_is_missing(arena, output->listing))
        buffer_format(
            arena, output->out,
            "\nThis machine has a GPU that no driver offers. Run clshim-list --doctor.\n");
    else if (without_devices.count)
        buffer_format(arena, output->out,
                      "\nNo device comes from %s. If you expected one, run clshim-list --doctor.\n",
                      text_join(arena, without_devices, ", "));
}

void print_table_notes(const struct list_output *output)
{
    point_to_doctor(output);
    print_unidentified_gpus(output);
    if (!print_index_warnings(output) && output->listing->startup.ranking.devices.count > 1)
        buffer_format(output->arena, output->out,
                      "\nTo name a device in a rule, copy " WAYS_TO_CHOOSE ".\n");
}
