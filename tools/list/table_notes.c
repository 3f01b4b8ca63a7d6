/* What leads from the table to the doctor or to a rule. Its # column looks like index:, and is
 * something else. */
#include "doctor/doctor.h"
#include "list/output.h"

#define WAYS_TO_CHOOSE "its SELECTOR, or count with nth: (gpu+nth:1 is the second GPU)"

static size_t warn_of_bare_indexes(const struct page *page, const struct rule *rule)
{
    size_t count = 0;
    FOR_EACH (selector, rule->selectors) {
        if (!selector_has(selector, TERM_INDEX) || selector_has(selector, TERM_DRIVER))
            continue;
        const char *where = text_format(page->arena, "%s: \"%s\"", rule->origin, selector->text);
        buffer_format(page->arena, page->out,
                      "\n%s is not the # column: index: counts within each driver.\n"
                      "To name a device, copy " WAYS_TO_CHOOSE ".\n",
                      text_printable(page->arena, where));
        count++;
    }
    return count;
}

bool print_index_hints(const struct page *page)
{
    const struct rules *rules = &page->listing->startup.settings.rules;
    size_t count = warn_of_bare_indexes(page, &rules->prefer);
    count += warn_of_bare_indexes(page, &rules->only);
    count += warn_of_bare_indexes(page, &rules->hide);
    return count > 0;
}

static void print_twins(const struct page *page)
{
    const struct ranking *ranking = &page->listing->startup.ranking;
    FOR_EACH (platform, ranking->platforms)
        FOR_EACH (ranked, platform->devices) {
            const struct gpu_set *gpus = ranked->candidate.possible_gpus;
            if (!gpus)
                continue;
            buffer_format(page->arena, page->out, "\nDevice %td.%td ",
                          platform - ranking->platforms.items, ranked - platform->devices.items);
            if (ranked->candidate.may_be_another)
                buffer_format(page->arena, page->out,
                              "may be a GPU that is known here, or another, and its driver does "
                              "not say which. To hide a GPU that it may be hides it.\n");
            else
                buffer_format(page->arena, page->out,
                              "is one of %zu like GPUs, and its driver does not say which. "
                              "To hide any of them hides it.\n",
                              gpus->members.count);
        }
}

static void point_to_doctor(const struct page *page)
{
    struct arena *arena = page->arena;
    const struct startup *startup = &page->listing->startup;
    string_list idle = {0};
    driver_order drivers = drivers_in_order(arena, page->listing);
    FOR_EACH (driver, drivers)
        if ((*driver)->facts.status != DRIVER_EXCLUDED && !facts_device_count(&(*driver)->facts))
            *LIST_ADD(arena, idle) = text_printable(arena, driver_label(arena, *driver));
    /* With no device at all, the table has already pointed there. */
    if (!startup->ranking.devices.count)
        return;
    if (gpu_is_missing(arena, page->listing))
        buffer_format(
            arena, page->out,
            "\nThis machine has a GPU that no driver offers. Run clshim-list --doctor.\n");
    else if (idle.count)
        buffer_format(arena, page->out,
                      "\nNo device comes from %s. If one should, run clshim-list --doctor.\n",
                      text_join(arena, idle, ", "));
}

void print_hints(const struct page *page)
{
    point_to_doctor(page);
    print_twins(page);
    if (!print_index_hints(page) && page->listing->startup.ranking.devices.count > 1)
        buffer_format(page->arena, page->out,
                      "\nTo name a device in a rule, copy " WAYS_TO_CHOOSE ".\n");
}
