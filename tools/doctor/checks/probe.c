/* Reports that clshim-probe cannot run, so that nothing protects programs from a driver that
 * crashes. */
#include "doctor/checks.h"

static const char *failure_to_probe(struct arena *arena, const struct startup *startup)
{
    if (startup->why_unprotected)
        return startup->why_unprotected;
    FOR_EACH (slot, startup->slots)
        if (slot->attempts && slot->probed_facts.status == DRIVER_UNASKED)
            return text_format(arena, "%s gave no answer for driver %s", startup->prober.helper,
                               driver_label(arena, slot->driver));
    return NULL;
}

void check_probe(struct arena *arena, struct doctor *doctor)
{
    struct listing *listing = doctor->listing;
    const struct startup *startup = &listing->startup;
    const char *failure = failure_to_probe(arena, startup);
    if (failure && startup->settings.probe && startup->settings.privilege != SETUID)
        add_finding(
            arena, listing, PROBLEM_NO_PROBE,
            text_format(arena, "%s, so a driver that crashes will crash programs too.", failure),
            "Put the clshim-probe of this release beside the library, and let it run. To run without a probe, set `probe = off`.");
}
