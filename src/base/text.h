/* Strings. Nothing here depends on the locale, which belongs to the program: text is UTF-8,
 * and "case" means ASCII's. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>

#ifdef __clang__
#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))
#else
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, position + 1)))
#endif

typedef LIST(const char *) string_list;

/* Growing bytes; all zeros is empty. Once anything is added, a NUL follows the bytes. */
struct buffer {
    char *bytes;
    size_t size, capacity;
};

void buffer_add(struct arena *arena, struct buffer *buffer, const void *bytes, size_t size);
PRINTF_LIKE(3)
void buffer_format(struct arena *arena, struct buffer *buffer, const char *format, ...);

char *text_copy(struct arena *arena, const char *text);
PRINTF_LIKE(2) char *text_format(struct arena *arena, const char *format, ...);
char *text_vformat(struct arena *arena, const char *format, va_list arguments);
char *text_join(struct arena *arena, string_list parts, const char *separator);
/* The parts between separators, trimmed and unquoted, less the empty ones. NULL has no parts. */
string_list text_split(struct arena *arena, const char *text, const char *separators);

bool list_has(string_list list, const char *text);
/* The value of a variable among NAME=value strings, or NULL. */
const char *variable_in(string_list variables, const char *name);

/* These two edit in place. Only a pair of quotes that holds all of the text is removed. */
char *text_trim(char *text);
char *text_unquote(char *text);

bool text_is_space(char c);
/* In lower case. */
int text_fold(char c);
const char *text_file_name(const char *path);

/* Reads digits in base 10 or 16 and moves past them; false if there are none or too many. */
bool text_read_number(const char **cursor, unsigned base, uint32_t most, uint32_t *number);
/* The same, where the number must be all of the text. */
bool text_to_number(const char *text, unsigned base, uint32_t most, uint32_t *number);
/* Reads a number such as 2 or 0.25 as thousandths, and moves past it. */
bool text_read_decimal(const char **cursor, uint32_t most, uint32_t *thousandths);

/* The length of the valid UTF-8 character that starts text, or 0. */
size_t text_decode(const char *text, uint32_t *character);
bool text_is_utf8(const char *text);
/* With \xNN for each byte that a terminal would act on, or that is not UTF-8. */
char *text_printable(struct arena *arena, const char *text);
