/* clshim-list's JSON output. Keys may be added, but none may be renamed or removed. */
#include "list/json_output.h"

#include "common/driver_output.h"
#include "list/setting_states.h"

static void add_details(struct json *json, detail_list details)
{
    if (!details.count)
        return;
    json_open(json, "properties", "{");
    FOR_EACH (detail, details)
        json_message(json, detail->name, detail->value);
    json_close(json, "}");
}

static void add_test(struct json *json, const struct test_result *test)
{
    if (!test)
        return;
    bool ok = test->status == TEST_OK;
    json_open(json, "test", "{");
    json_word(json, "status", test_status_word(test->status));
    json_text(json, "stage", test->stage);
    json_message(json, "reason", test->reason);
    json_literal(json, "gflops", ok ? test_figure_text(json->arena, test->gflops) : "null");
    json_literal(json, "gb_per_s", ok ? test_figure_text(json->arena, test->gb_per_s) : "null");
    json_close(json, "}");
}

static void add_device(struct json *json, const struct list_output *output,
                       const struct ranked_device *ranked)
{
    struct arena *arena = json->arena;
    const struct listing *listing = output->listing;
    const struct device *device = ranked->candidate.device;
    const struct adapter *identity = &ranked->candidate.identity;
    json_open(json, NULL, "{");
    json_text(json, "name", device->name);
    json_text(json, "product", ranked->candidate.product);
    json_word(json, "kind", kind_word(ranked->candidate.kind));
    json_text(json, "selector",
              unique_selector(arena, &listing->startup.drivers, listing->startup.candidates,
                              &ranked->candidate));
    json_text(json, "why", explain_rank(arena, ranked, &listing->startup.settings.rules));
    json_text(json, "pci", address_text(arena, &ranked->candidate));
    json_text(json, "id", pci_id_text(arena, identity));
    json_text(json, "uuid", id_text(arena, device->uuid, UUID_SIZE));
    json_text(json, "luid", id_text(arena, identity->luid, LUID_SIZE));
    json_flag(json, "ambiguous", ranked->candidate.possible_gpus != NULL);
    add_test(json, test_result_of(output, device));
    add_details(json, device_details(arena, output->properties, &ranked->candidate));
    json_close(json, "}");
}

static void add_platform(struct json *json, const struct list_output *output,
                         const struct ranked_platform *ranked_platform)
{
    json_open(json, NULL, "{");
    json_text(json, "name", ranked_platform->platform->name);
    json_text(json, "vendor", ranked_platform->platform->vendor);
    json_text(json, "version", ranked_platform->platform->version);
    json_text(json, "driver", driver_label(json->arena, ranked_platform->driver));
    add_details(json, platform_details(json->arena, output->properties, ranked_platform->platform));
    json_open(json, "devices", "[");
    FOR_EACH (ranked, ranked_platform->devices)
        add_device(json, output, ranked);
    json_close(json, "]");
    json_close(json, "}");
}

static void add_hidden(struct json *json, const struct listing *listing,
                       const struct ranked_device *ranked)
{
    json_open(json, NULL, "{");
    json_text(json, "platform", ranked->candidate.platform->name);
    json_text(json, "device", ranked->candidate.device ? ranked->candidate.device->name : NULL);
    json_text(json, "product", ranked->candidate.product);
    json_flag(json, "ambiguous", ranked->candidate.possible_gpus != NULL);
    json_text(json, "driver", driver_label(json->arena, ranked->candidate.driver));
    json_text(json, "why", explain_rank(json->arena, ranked, &listing->startup.settings.rules));
    json_close(json, "}");
}

void json_driver_summary(struct json *json, const struct listing *listing,
                         const struct driver *driver)
{
    struct arena *arena = json->arena;
    struct driver_summary summary = driver_summary(arena, listing, driver);
    json_text(json, "name", driver_label(arena, driver));
    json_text(json, "library", driver->registrations.items[0].library);
    json_text(json, "path", driver->located ? driver->real_path : NULL);
    json_text(json, "source", driver_sources(arena, driver));
    json_word(json, "status", summary.status);
    json_message(json, "reason", summary.reason);
    json_literal(json, "load_ms",
                 driver_was_asked(driver)
                     ? text_format(arena, "%u", (unsigned)driver->facts.load_ms)
                     : "null");
}

void json_problems(struct json *json, const char *key, problem_list problems)
{
    json_open(json, key, "[");
    FOR_EACH (problem, problems) {
        json_open(json, NULL, "{");
        json_word(json, "code", problem_kinds[problem->code].name);
        json_message(json, "message", problem->message);
        json_message(json, "fix", problem->fix);
        json_close(json, "}");
    }
    json_close(json, "]");
}

void json_order(struct json *json, const struct list_output *output)
{
    const struct ranking *ranking = &output->listing->startup.ranking;
    json_open(json, "platforms", "[");
    FOR_EACH (ranked_platform, ranking->platforms)
        add_platform(json, output, ranked_platform);
    json_close(json, "]");
    json_open(json, "hidden", "[");
    FOR_EACH (ranked, ranking->hidden)
        add_hidden(json, output->listing, ranked);
    json_close(json, "]");
}

void json_settings(struct json *json, const struct settings *settings)
{
    json_open(json, "settings", "{");
    json_text(json, "program", settings->program);
    json_texts(json, "files", settings->files);
    json_open(json, "lines", "[");
    shown_setting_list shown_settings = settings_explained(json->arena, settings);
    FOR_EACH (shown, shown_settings) {
        json_open(json, NULL, "{");
        json_word(json, "key", shown->key);
        bool is_env = strcmp(shown->key, ENV_KEY) == 0;
        json_text(json, "value",
                  is_env && json->is_report ? publishable_env(json->arena, shown->value)
                                            : shown->value);
        json_text(json, "origin", shown->origin);
        json_text(json, "section", shown->section);
        json_word(json, "state", line_state_word(shown->state));
        json_close(json, "}");
    }
    json_close(json, "]");
    json_close(json, "}");
}

void json_variables(struct json *json, variable_list variables)
{
    json_open(json, "variables", "{");
    FOR_EACH (variable, variables)
        json_text(json, redact(json->arena, json->redactions, variable->name, false),
                  variable->value);
    json_close(json, "}");
}

void print_settings_json(const struct list_output *output)
{
    const struct settings *settings = &output->listing->startup.settings;
    struct json json = {output->arena, .out = output->out};
    json_open(&json, NULL, "{");
    json_literal(&json, "schema", "1");
    json_settings(&json, settings);
    json_variables(&json, relevant_variables(output->arena, settings, (string_list){0}));
    json_problems(&json, "problems", settings->problems);
    json_close(&json, "}\n");
}

void print_json(const struct list_output *output)
{
    const struct listing *listing = output->listing;
    struct json json = {output->arena, .out = output->out};
    json_open(&json, NULL, "{");
    json_literal(&json, "schema", "1");
    json_order(&json, output);
    json_open(&json, "drivers", "[");
    driver_order drivers = drivers_in_order(output->arena, listing);
    FOR_EACH (entry, drivers) {
        json_open(&json, NULL, "{");
        json_driver_summary(&json, listing, *entry);
        if (output->verbose)
            json_message(&json, "messages",
                         driver_output(output->arena, &listing->startup, *entry));
        json_close(&json, "}");
    }
    json_close(&json, "]");
    json_problems(&json, "problems", listing->problems);
    json_problems(&json, "remarks", listing->remarks);
    json_close(&json, "}\n");
}
