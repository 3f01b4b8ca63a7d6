/* The parts of the JSON output that --json and --report share. Each function adds its keys to the
 * object that is open. */
#pragma once

#include "list/json_writer.h"
#include "list/output.h"
#include "list/variables.h"

void json_order(struct json *json, const struct list_output *output);
void json_driver_summary(struct json *json, const struct listing *listing,
                         const struct driver *driver);
void json_problems(struct json *json, const char *key, problem_list problems);
void json_settings(struct json *json, const struct settings *settings);
void json_variables(struct json *json, variable_list variables);
