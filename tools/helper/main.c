/* clshim-probe: opens a driver so that the program need not, and reports as probe/reply.h says. */
#include "common/describe.h"
#include "common/messages.h"
#include "common/proof.h"
#include "common/test_protocol.h"
#include "driver/devices.h"
#include "os/child.h"
#include "system/probe_process.h"
#include "os/process.h"
#include "system/tool.h"
#include "helper/channel.h"
#include "helper/layer_reach.h"
#include "helper/numbering.h"
#include "helper/test.h"
#include "probe/probe.h"

#include <stdlib.h>
#include <string.h>

struct job {
    string_list libraries;
    bool assume_icd, local_loader, thorough, quick, describe, linger, overhear, find_layer,
        layer_reach, numbering;
    const char *test_target; /* NULL unless a device is to be tested */
};

struct tried_driver {
    struct open_driver *open;
    struct facts facts;
};

static struct tried_driver open_driver(struct arena *arena, const struct job *job,
                                       const char *library)
{
    struct tried_driver driver;
    channel_enter_stage("being loaded");
    /* A driver that calls an undefined function only exits. Binding it at once gets the name. */
    if (!job->quick) {
        driver.open = driver_load(arena, library, OPEN_NOW, &driver.facts);
        if (driver.facts.status == DRIVER_CANNOT_OPEN)
            channel_note_open_failure(driver.facts.reason);
    }
    if (job->quick || driver.facts.status == DRIVER_CANNOT_OPEN)
        driver.open = driver_load(arena, library, OPEN_LAZILY, &driver.facts);
    channel_enter_stage("listing platforms");
    if (driver.open) {
        driver_ask_platforms(arena, driver.open, &driver.facts);
        driver_adopt_platforms(arena, driver.open, job->assume_icd, &driver.facts);
    }
    return driver;
}

/* Several drivers go as in a program: all are opened before any lists its devices. */
static struct facts ask_drivers(struct arena *arena, const struct job *job)
{
    LIST(struct tried_driver) drivers = {0};
    FOR_EACH (library, job->libraries) {
        struct tried_driver driver = open_driver(arena, job, *library);
        if (driver.facts.status != DRIVER_WORKS)
            return driver.facts;
        *LIST_ADD(arena, drivers) = driver;
    }
    channel_enter_stage(STAGE_DEVICES);
    struct facts all = facts_of(DRIVER_WORKS, "");
    FOR_EACH (driver, drivers) {
        all.soname = driver->facts.soname;
        driver_list_devices(arena, driver->open, job->thorough, &driver->facts);
        FOR_EACH (platform, driver->facts.platforms)
            *LIST_ADD(arena, all.platforms) = *platform;
    }
    return all;
}

static void send_facts(struct arena *arena, const struct job *job)
{
    uint64_t start_ms = os_now_ms();
    struct facts facts = ask_drivers(arena, job);
    facts.load_ms = (uint32_t)(os_now_ms() - start_ms);
    struct buffer bytes = wire_encode(arena, &facts);
    channel_send_body(bytes.bytes, bytes.size);
}

/* "PLATFORM DEVICE NAME=VALUE" and a NUL. */
static void send_detail(struct arena *arena, size_t platform, size_t device, struct detail detail,
                        void *unused)
{
    (void)unused;
    const char *record =
        text_format(arena, "%zu %zu %s=%s", platform, device, detail.name, detail.value);
    channel_send_body(record, strlen(record) + 1);
}

static void send_details(struct arena *arena, const struct job *job)
{
    struct tried_driver driver = open_driver(arena, job, job->libraries.items[0]);
    channel_enter_stage("listing properties");
    if (driver.open)
        describe_driver(arena, driver.open, send_detail, NULL);
}

static void send_test(struct arena *arena, const struct job *job)
{
    struct tried_driver driver = open_driver(arena, job, job->libraries.items[0]);
    test_send_verdict(arena, driver.open, &driver.facts, job->test_target);
}

static void reply(struct arena *arena, void *context)
{
    const struct job *job = context;
    if (job->numbering || job->layer_reach) {
        const char *library = job->libraries.items[0];
        const char *text =
            job->numbering ? numbering_under(arena, library) : describe_layer_reach(arena, library);
        helper_send(text, strlen(text));
        return;
    }
    if (job->overhear)
        channel_give_to_output();
    channel_greet();
    if (job->find_layer) {
        char trial = (char)find_layer_under(arena, job->libraries.items[0]);
        channel_send_body(&trial, sizeof trial);
    } else {
        helper_host_loader(arena, job->local_loader);
        helper_watch_variables(channel_note_variable);
        (job->test_target ? send_test : job->describe ? send_details : send_facts)(arena, job);
    }
    channel_finish();
}

int tool_main(struct arena *arena, string_list arguments)
{
    if (arguments.count == 3 && strcmp(arguments.items[0], TASK_PROVE) == 0)
        return witness_layer(arena, arguments.items[2]);
    struct job job = {.describe = false};
    for (size_t i = 0; i < arguments.count && !job.libraries.items; i++) {
        const char *argument = arguments.items[i];
        job.assume_icd |= strcmp(argument, OPTION_ASSUME_ICD) == 0;
        job.local_loader |= strcmp(argument, OPTION_LOCAL_LOADER) == 0;
        job.thorough |= strcmp(argument, OPTION_THOROUGH) == 0;
        job.quick |= strcmp(argument, OPTION_QUICK) == 0;
        job.linger |= strcmp(argument, OPTION_LINGER) == 0;
        job.overhear |= strcmp(argument, OPTION_OVERHEAR) == 0;
        job.find_layer |= strcmp(argument, TASK_FIND_LAYER) == 0;
        job.layer_reach |= strcmp(argument, TASK_LAYER_REACH) == 0;
        job.numbering |= strcmp(argument, TASK_NUMBERING) == 0;
        job.describe |= strcmp(argument, "--describe") == 0;
        tool_option(arguments, &i, TASK_TEST, &job.test_target);
        if (strcmp(argument, "--") == 0)
            job.libraries =
                (string_list){arguments.items + i + 1, .count = arguments.count - i - 1};
    }
    if (!job.libraries.count || !helper_begin())
        return tool_usage_error(arena, "clshim-list", "clshim-probe is for the loader to run");
    if (!arena_try(arena, reply, &job))
        helper_end(EXIT_HELPER_FAILED);
    while (job.linger)
        os_sleep_ms(1000); /* until the parent ends this process, or itself */
    /* An ordinary exit, so that the driver's destructors clean up after it. */
    return EXIT_SUCCESS;
}
