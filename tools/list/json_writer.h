/* Writes JSON one item at a time. For an item in an array, the key is NULL. */
#pragma once

#include "list/redaction.h"

struct json {
    struct arena *arena;
    struct buffer *out;
    bool is_report;            /* The document is meant to be published. */
    redaction_list redactions; /* This is empty except in a report. */
    int depth;
    bool is_first; /* The innermost open object or array is still empty. */
};

void json_open(struct json *json, const char *key, const char *bracket);
void json_close(struct json *json, const char *bracket);

void json_literal(struct json *json, const char *key, const char *literal);
void json_number(struct json *json, const char *key, int64_t number);
void json_flag(struct json *json, const char *key, bool flag);
/* Writes a name, a path or a setting, after redaction. A NULL text is written as null. */
void json_text(struct json *json, const char *key, const char *text);
/* Writes free text, which may quote whatever a driver printed. More is redacted from it. */
void json_message(struct json *json, const char *key, const char *text);
void json_texts(struct json *json, const char *key, string_list texts);
/* Writes text from a fixed vocabulary, which is never redacted. */
void json_word(struct json *json, const char *key, const char *text);
