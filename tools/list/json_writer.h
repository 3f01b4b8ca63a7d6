/* Writes JSON, item by item. In an array the key is NULL. */
#pragma once

#include "list/redaction.h"

struct json {
    struct arena *arena;
    struct buffer *out;
    bool is_report;            /* The document is meant to be published. */
    redaction_list redactions; /* This is empty except in a report. */
    int depth;
    bool is_first; /* nothing is in the innermost object or array yet */
};

void json_open(struct json *json, const char *key, const char *bracket);
void json_close(struct json *json, const char *bracket);

void json_literal(struct json *json, const char *key, const char *literal);
void json_number(struct json *json, const char *key, int64_t number);
void json_flag(struct json *json, const char *key, bool flag);
/* NULL gives null. */
void json_text(struct json *json, const char *key, const char *text);
/* Writes free text, which may quote whatever a driver printed. More is redacted from it. */
void json_message(struct json *json, const char *key, const char *text);
void json_texts(struct json *json, const char *key, string_list texts);
/* Text from a fixed vocabulary, which no mask may change. */
void json_word(struct json *json, const char *key, const char *text);
