#include "list/json_writer.h"

#include <inttypes.h>

/* Writes a string in ASCII only, so that no terminal or code page can misread it. */
static void write_string(struct json *json, const char *text)
{
    buffer_add(json->arena, json->out, "\"", 1);
    while (*text) {
        uint32_t c;
        size_t length = text_decode(text, &c);
        if (!length)
            c = 0xFFFD;
        if (c == '"' || c == '\\')
            buffer_format(json->arena, json->out, "\\%c", *text);
        else if (c >= ' ' && c < 0x7F)
            buffer_add(json->arena, json->out, text, 1);
        else if (c < 0x10000)
            buffer_format(json->arena, json->out, "\\u%04x", c);
        else
            buffer_format(json->arena, json->out, "\\u%04x\\u%04x", 0xD800 + ((c - 0x10000) >> 10),
                          0xDC00 + (c & 0x3FF));
        text += length ? length : 1;
    }
    buffer_add(json->arena, json->out, "\"", 1);
}

static void begin_item(struct json *json, const char *key)
{
    if (json->depth)
        buffer_format(json->arena, json->out, "%s\n%*s", json->is_first ? "" : ",", 2 * json->depth,
                      "");
    json->is_first = false;
    if (key) {
        write_string(json, key);
        buffer_add(json->arena, json->out, ": ", 2);
    }
}

void json_literal(struct json *json, const char *key, const char *literal)
{
    begin_item(json, key);
    buffer_format(json->arena, json->out, "%s", literal);
}

void json_word(struct json *json, const char *key, const char *text)
{
    json_literal(json, key, text ? "" : "null");
    if (text)
        write_string(json, text);
}

void json_text(struct json *json, const char *key, const char *text)
{
    json_word(json, key, text ? redact(json->arena, json->redactions, text, false) : NULL);
}

void json_message(struct json *json, const char *key, const char *text)
{
    json_word(json, key, text ? redact(json->arena, json->redactions, text, true) : NULL);
}

void json_texts(struct json *json, const char *key, string_list texts)
{
    json_open(json, key, "[");
    FOR_EACH (text, texts)
        json_text(json, NULL, *text);
    json_close(json, "]");
}

void json_number(struct json *json, const char *key, int64_t number)
{
    json_literal(json, key, text_format(json->arena, "%" PRId64, number));
}

void json_flag(struct json *json, const char *key, bool flag)
{
    json_literal(json, key, flag ? "true" : "false");
}

void json_open(struct json *json, const char *key, const char *bracket)
{
    json_literal(json, key, bracket);
    json->depth++;
    json->is_first = true;
}

void json_close(struct json *json, const char *bracket)
{
    json->depth--;
    if (!json->is_first)
        buffer_format(json->arena, json->out, "\n%*s", 2 * json->depth, "");
    buffer_format(json->arena, json->out, "%s", bracket);
    json->is_first = false;
}
