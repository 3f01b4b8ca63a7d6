#include "policy/problem.h"

enum { MOST_COMPLAINTS = 20 };

const struct problem_kind problem_kinds[] = {
#define PROBLEM(code, name, severity, effect) {name, severity, effect},
#include "policy/problem_table.h"
};

void problem_add(struct arena *arena, problem_list *problems, enum problem_code code,
                 const char *message, const char *fix)
{
    *LIST_ADD(arena, *problems) = (struct problem){code, message, fix};
}

const char *complaints_location(struct arena *arena, const struct complaints *complaints)
{
    if (!complaints->line)
        return complaints->source;
    return text_format(arena, "%s:%u", complaints->source, complaints->line);
}

bool complaints_full(const struct complaints *complaints)
{
    return complaints->count > MOST_COMPLAINTS;
}

void complain(struct arena *arena, struct complaints *complaints, const char *format, ...)
{
    if (complaints_full(complaints))
        return;
    complaints->count++;
    va_list arguments;
    va_start(arguments, format);
    const char *error = text_vformat(arena, format, arguments);
    va_end(arguments);
    const char *place = complaints_location(arena, complaints);
    problem_add(arena, complaints->problems, PROBLEM_BAD_CONFIG,
                text_format(arena, "%s: %s%s", place, error,
                            complaints_full(complaints) ? " (later errors are not listed)" : ""),
                text_format(arena, "Correct %s%s.", place,
                            complaints->line ? ", or remove that line" : ""));
}
