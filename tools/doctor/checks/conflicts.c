/* Reports drivers that work alone, but not together in one process. */
#include "doctor/checks.h"

#include "common/tool_startup.h"
#include "doctor/advice.h"

/* Probes the drivers in one process. Returns what went wrong, or NULL. */
static const char *failure_together(struct arena *arena, const struct listing *listing,
                                    driver_order drivers)
{
    struct prober prober = listing->startup.prober;
    string_list libraries = {0};
    size_t devices_apart = 0;
    FOR_EACH (driver, drivers) {
        *LIST_ADD(arena, libraries) = (*driver)->located;
        devices_apart += facts_device_count(&(*driver)->facts);
        prober.timeout_ms += (*driver)->facts.load_ms; /* a slow start is not a conflict */
    }
    struct probe probe = probe_run(arena, &prober, NULL, libraries, NULL, NULL);
    struct facts together = probe_facts(arena, &prober, &probe);
    if (together.status == DRIVER_UNASKED || probe.outcome == PROBE_INTERRUPTED)
        return NULL;
    if (together.status != DRIVER_WORKS)
        return together.reason;
    return facts_device_count(&together) < devices_apart ? "devices go missing" : NULL;
}

static bool report_if_conflicting(struct arena *arena, struct listing *listing,
                                  driver_order drivers)
{
    const char *failure = failure_together(arena, listing, drivers);
    if (!failure)
        return false;
    string_list labels = {0};
    FOR_EACH (driver, drivers)
        *LIST_ADD(arena, labels) = driver_label(arena, *driver);
    const struct driver *last = drivers.items[drivers.count - 1];
    add_finding(arena, listing, PROBLEM_DRIVER_CONFLICT,
                text_format(arena, "Drivers %s each work alone, but not in one process: %s.",
                            text_join(arena, labels, labels.count == 2 ? " and " : ", "), failure),
                text_format(arena, "Keep one of them. To run without %s, %s.",
                            driver_label(arena, last),
                            advice_to_hide(arena, &listing->startup, last)));
    return true;
}

void check_conflicts(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    /* The drivers are listed in the order in which a program opens them, which may differ from the
     * order of the platforms. */
    driver_order shown = {0};
    FOR_EACH (driver, listing->startup.drivers)
        if (driver->located && driver_summary(arena, listing, driver).shown)
            *LIST_ADD(arena, shown) = driver;
    if (shown.count < 2 || !listing->startup.prober.helper ||
        !failure_together(arena, listing, shown))
        return;

    /* Try each pair, to name the fewest drivers that conflict. */
    bool found_pair = false;
    for (size_t later = 1; later < shown.count; later++)
        for (size_t earlier = 0; earlier < later; earlier++) {
            const struct driver *pair[] = {shown.items[earlier], shown.items[later]};
            found_pair |= report_if_conflicting(arena, listing, (driver_order){pair, .count = 2});
        }
    if (!found_pair)
        report_if_conflicting(arena, listing, shown);
}
