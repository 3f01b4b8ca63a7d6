/* What start-up works on. Nothing changes it once start-up is over. */
#pragma once

#include "driver/open.h"
#include "policy/rank.h"
#include "probe/cache.h"
#include "probe/probe.h"

/* What is next for a driver, which goes through these in order. Start-up goes by this alone; the
 * status in the driver's facts is for reports. */
enum driver_state {
    TO_PROBE,
    PROBING,
    TO_OPEN,
    TO_LIST,  /* it is open, and its facts lack the devices */
    READY,    /* its facts are complete */
    LEFT_OUT, /* by a rule or for a fault, from any of the other states */
};

/* A driver's part in this process. */
struct driver_slot {
    struct driver *driver;
    enum driver_state state;
    struct open_driver *open; /* NULL unless it is loaded */
    struct facts own_facts;   /* what it has said in this process, as far as its platforms */

    struct probe probe;
    struct facts probed_facts; /* DRIVER_UNASKED unless a probe has told something at this start */
    unsigned attempts, crashes;
    bool wait_is_logged;
};

/* Whom start-up is for. A tool must outlive any driver, and show the hidden ones too. So it probes
 * every driver at each run, and ranks by the probes' answers. */
enum startup_user { FOR_PROGRAM, FOR_TOOL };

struct startup {
    /* The caller sets these three. */
    struct settings settings;
    const char *library_path; /* the helper is beside it; may be NULL */
    enum startup_user user;

    driver_list drivers;            /* in the order in which they are opened */
    LIST(struct driver_slot) slots; /* at the same indexes */
    struct prober prober;
    const char *why_unprotected; /* NULL if there is a probe */
    struct cache *cache;         /* may be NULL */
    const char *marker;          /* this process's, while it is there; or NULL */
    struct driver_slot *opening; /* the one that is half open, or NULL */
    bool may_add_drivers;        /* unregistered ones, if the program would get no device */
    bool has_adapters;
    adapter_list adapters;
    candidate_list candidates;
    struct ranking ranking;
};

static inline struct driver_slot *slot_of(const struct startup *startup,
                                          const struct driver *driver)
{
    return &startup->slots.items[driver - startup->drivers.items];
}

/* Whether devices are asked about their memory even where that is costly. */
static inline bool startup_needs_memory(const struct startup *startup)
{
    return startup->user == FOR_TOOL || rules_need_memory(&startup->settings.rules);
}
